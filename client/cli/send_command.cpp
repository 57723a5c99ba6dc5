#include "client/cli/commands.h"
#include "client/cli/text_input.h"
#include "client/core/api/connectivity.h"
#include "client/core/api/conversations.h"
#include "client/core/api/rooms.h"
#include "client/core/api/wording.h"
#include "client/platform/console.h"

namespace sotto::cli {
namespace {

/// Small enough that the first messages leave while later ones are being sealed.
constexpr qsizetype MessagesPerCommit = 500;

/// Puts texts into the outbox, and prints each one's id once the server has it. Whatever happens to the
/// connection, it reads its input to the end first.
class Sender : public QObject {
public:
    Sender(Job& job, QStringList texts) : QObject(&job), m_job(job), m_texts(std::move(texts)) {
        m_inputOpen = job.invocation().lines;
        m_commit.setSingleShot(true);
        connect(&m_input, &platform::InputWatch::ready, this, &Sender::readLines);
        connect(&m_commit, &QTimer::timeout, this, &Sender::commitSome);
        connect(&job.client().changes(), &core::Changes::deliveriesChanged, this, &Sender::report);
        connect(&job.client().changes(), &core::Changes::problem, this, &Sender::proceed);

        job.onSilence([this] { handleSilence(); });
        afterLookUp(job, job.argument(0), [this] { begin(); });
    }

private:
    void begin() {
        if (std::exchange(m_begun, true))
            return;
        if (!m_job.invocation().reply.isNull()) {
            const auto source = m_job.client().conversations().find(m_job.invocation().reply);
            if (!m_job.check(source))
                return;
            m_replyTo = source->row;
        }
        const auto target = targetOf(m_job);
        if (!m_job.check(target))
            return;
        m_target = *target;
        // Sending nothing tells whether sending is allowed, before any input is awaited.
        const auto allowed = m_job.client().conversations().send(m_target, {}, m_replyTo);
        if (m_job.check(allowed))
            proceed();
    }

    void handleSilence() {
        m_silent = true;
        if (m_begun)
            proceed();
        else
            begin();
    }

    void readLines() {
        auto texts = m_lines.readBurst();
        m_inputOpen = texts && !m_lines.atEnd();
        if (texts)
            m_texts = std::move(*texts);
        else
            m_badLine = u"Line %1: %2"_s.arg(texts.error().detail, core::describe({texts.error().code, {}}));
        proceed();
    }

    void commitSome() {
        const QStringList batch = m_texts.mid(0, MessagesPerCommit);
        m_texts.remove(0, batch.size());
        const auto entries = m_job.client().conversations().send(
            m_target, batch, m_replyTo, m_job.invocation().alsoInChat, m_job.invocation().markup);
        if (!m_job.check(entries))
            return;
        for (const core::Entry& entry : *entries) {
            m_unstored.insert(entry.row, entry.id);
            m_recipient = entry.conversation;
        }
        m_job.setWaiting(true);
        proceed();
    }

    void report(const QList<core::DeliveryChange>& changes) {
        for (const core::DeliveryChange& change : changes) {
            const QString id = m_unstored.take(change.row);
            if (id.isEmpty())
                continue;
            if (change.state == core::DeliveryState::Failed) {
                m_job.fail(m_job.client()
                               .rooms()
                               .takeRefusal(m_recipient)
                               .value_or(Error{core::isGroupId(m_recipient) ? ErrorCode::NotInGroup
                                                                            : ErrorCode::UnknownUser,
                                               m_recipient}));
                return;
            }
            m_job.print({{u"id"_s, id}}, id);
            m_silent = false;
            if (!m_done)
                m_job.onSilence([this] { handleSilence(); });
        }
        if (m_job.flush())
            proceed();
    }

    void proceed() {
        if (!m_begun || m_done || m_job.isOver())
            return;
        m_input.setEnabled(m_inputOpen && m_texts.isEmpty());
        if (!m_texts.isEmpty())
            m_commit.start();
        else if (m_unstored.isEmpty() && m_inputOpen)
            m_job.setWaiting(false);
        else if (!m_inputOpen)
            conclude();
    }

    void conclude() {
        const auto holdUp = m_silent ? m_job.silence() : m_job.client().connectivity().holdUp(m_recipient);
        m_done = m_unstored.isEmpty() || holdUp;
        if (!m_done)
            return;
        const Job::Step end = [this, holdUp] {
            if (!m_badLine.isEmpty())
                m_job.finish(ExitCode::Failed, m_badLine);
            else if (holdUp && !m_unstored.isEmpty())
                m_job.leaveInOutbox(*holdUp);
            else
                m_job.finish(ExitCode::Done);
        };
        if (m_silent) {
            end();
            return;
        }
        // One recipient who is held up must not keep the message from the others.
        m_job.setWaiting(true);
        m_job.onSilence(end);
        m_job.whenSettled(end);
    }

    Job& m_job;
    QString m_target;
    QString m_recipient;
    qint64 m_replyTo = 0;
    /// Read, and not in the outbox yet.
    QStringList m_texts;
    /// The ids of the messages in the outbox, by row.
    QHash<qint64, QString> m_unstored;

    LineInput m_lines;
    platform::InputWatch m_input;
    QTimer m_commit;
    QString m_badLine;
    bool m_inputOpen = false;
    bool m_begun = false;
    bool m_silent = false;
    bool m_done = false;
};

} // namespace

void runSend(Job& job) {
    QStringList texts;
    if (!job.invocation().lines) {
        const auto text =
            job.invocation().arguments.size() > 1 ? Result<QString>(job.argument(1)) : readWholeInput();
        if (!job.check(text) || !job.check(core::checkText(*text)))
            return;
        texts.append(*text);
    }
    if (job.openProfile())
        new Sender(job, texts);
}

} // namespace sotto::cli
