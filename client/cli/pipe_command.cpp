#include "client/cli/commands.h"
#include "client/cli/text_input.h"
#include "client/platform/console.h"
#include "common/protocol/json.h"

#include <deque>

namespace sotto::cli {
namespace {

/// Holds the longest text even if JSON escapes every byte of it.
constexpr qsizetype LongestRequest = qsizetype{512} * 1024;

/// Runs a bot's commands one after another, in the order of their lines, until its input ends.
class Pipe : public QObject {
public:
    explicit Pipe(Job& job) : QObject(&job), m_job(job) {
        connect(&m_input, &platform::InputWatch::ready, this, &Pipe::readRequests);
        m_input.setEnabled(true);
        // It outlasts any outage. Each command has its own patience.
        job.whenCaughtUp([] {});
        job.setWaiting(false);
    }

private:
    void readRequests() {
        std::ranges::move(m_lines.readAvailable(), std::back_inserter(m_requests));
        m_input.setEnabled(false);
        runNext();
    }

    void runNext() {
        while (!m_running && !m_requests.empty() && !m_job.isOver()) {
            const QByteArray line = std::move(m_requests.front());
            m_requests.pop_front();
            if (!line.trimmed().isEmpty())
                run(line);
        }
        if (m_running || m_job.isOver())
            return;
        if (!m_lines.atEnd()) {
            m_input.setEnabled(true);
            return;
        }
        m_job.setWaiting(true);
        m_job.finishWhenSettled();
    }

    void run(const QByteArray& line) {
        const QJsonObject request = line.size() > LongestRequest
                                        ? QJsonObject()
                                        : protocol::parseJsonObject(line).value_or(QJsonObject());
        const QJsonValue ref = request.contains("ref"_L1) ? request["ref"_L1] : QJsonValue(QJsonValue::Null);
        auto parsed = invocationOf(request["args"_L1]);
        auto* invocation = std::get_if<Invocation>(&parsed);
        if (invocation == nullptr) {
            answer(ref, {}, ExitCode::Usage, std::get<Misuse>(parsed).problem);
            return;
        }
        invocation->json = true;
        invocation->timeout = m_job.invocation().timeout;

        m_running = true;
        auto* job = new Job(m_job, std::move(*invocation));
        connect(job, &Job::finished, this, [this, job, ref](ExitCode code, const QString& errorLine) {
            answer(ref, job->results(), code, errorLine);
            job->deleteLater();
            m_running = false;
            QTimer::singleShot(0, this, &Pipe::runNext);
        });
        job->invocation().command->run(*job);
    }

    static std::variant<Invocation, Misuse> invocationOf(const QJsonValue& args) {
        QStringList words;
        for (const auto& word : args.toArray()) {
            if (!word.isString())
                return Misuse{u"Each of \"args\" must be a string."_s};
            words.append(word.toString());
        }
        if (words.isEmpty())
            return Misuse{
                u"That line is no request. Write one JSON object of at most 512 KiB, with \"args\"."_s};
        // A bot that repeats what someone wrote must not have it taken for an option.
        if (words.size() == 3 && words.first() == "send"_L1 && !words.at(1).startsWith("--"_L1))
            words.insert(1, u"--"_s);

        auto parsed = parseCommandLine(words);
        if (const auto* misuse = std::get_if<Misuse>(&parsed))
            return *misuse;
        auto* invocation = std::get_if<Invocation>(&parsed);
        if (invocation == nullptr || invocation->command->piping == Piping::Refused ||
            (invocation->command->run == runSend && invocation->arguments.size() < 2))
            return Misuse{u"That cannot be run through pipe. Run it as a command of its own."_s};
        return std::move(*invocation);
    }

    void answer(const QJsonValue& ref, const QJsonArray& results, ExitCode code, const QString& errorLine) {
        m_job.print(
            code == ExitCode::Done
                ? QJsonObject{{u"ref"_s, ref}, {u"results"_s, results}}
                : QJsonObject{{u"ref"_s, ref}, {u"error"_s, errorLine}, {u"code"_s, static_cast<int>(code)}},
            {});
        std::ignore = m_job.flush();
    }

    Job& m_job;
    LineReader m_lines{LongestRequest};
    platform::InputWatch m_input;
    std::deque<QByteArray> m_requests;
    bool m_running = false;
};

} // namespace

void runPipe(Job& job) {
    job.useJson();
    if (job.openProfile() && reportEvents(job))
        new Pipe(job);
}

} // namespace sotto::cli
