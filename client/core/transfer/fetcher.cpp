#include "client/core/transfer/fetcher.h"

#include "client/core/model/changes.h"
#include "client/core/timeline/group_view.h"
#include "client/core/transfer/copies.h"
#include "client/core/transfer/file_settings.h"
#include "common/protocol/requests.h"

#include <QFileInfo>

namespace sotto::core {
namespace {

using store::CopyState;
using store::StoredAttachment;

constexpr std::size_t FetchesAtOnce = 2;
/// Between two turns of the event loop.
constexpr int AttachmentsPerStep = 256;
constexpr qint64 CheckedBytesPerLogin = qint64{256} * 1024 * 1024;
constexpr WallTime ShortestFetchRetry = 1min;
constexpr WallTime FetchRetryAfterFailure = 5min;
constexpr WallTime LongestFetchRetry = 24h;

/// A server that has been restored may be given back what it lacks, or have again what it had lost.
void forgetMisses(store::Transaction<store::AttachmentStore> tx) {
    for (const qint64 row : tx.attachments().rowsAfter(0)) {
        auto record = tx.attachments().find(row);
        if (record && record->state == CopyState::Missing) {
            record->misses = 0;
            record->due = {};
            tx.attachments().save(*record);
        }
    }
}

} // namespace

Fetcher::Fetcher(const Context& context, Session& session, Changes& changes, ServerFiles& server,
                 FileRecords& fileRecords, Downloads& downloads)
    : m_context(context), m_session(session), m_server(server), m_fileRecords(fileRecords),
      m_downloads(downloads) {
    m_step.setSingleShot(true);
    connect(&m_step, &QTimer::timeout, this, &Fetcher::step);
    m_retry.setSingleShot(true);
    connect(&m_retry, &QTimer::timeout, this, [this] { revisit(); });

    session.onLogin([](Tx tx, const protocol::LoginReply& login) {
        if (login.wentBack)
            forgetMisses(tx);
    });
    connect(&session, &Session::wentOnline, this, [this] {
        m_checkAllowance = CheckedBytesPerLogin;
        m_reported.clear();
        revisit();
    });
    connect(&session, &Session::wentOffline, this, &Fetcher::stop);
    connect(&changes, &Changes::entriesAdded, this, &Fetcher::noteEntries);
    connect(&changes, &Changes::entriesUpdated, this, &Fetcher::noteEntries);
    connect(&changes, &Changes::chatChanged, this, [this](const QString& name) {
        if (m_unwelcome.remove(name))
            revisit();
    });
}

void Fetcher::setMode(Fetching mode) {
    m_mode = mode;
    if (mode == Fetching::Off)
        stop();
    revisit();
}

bool Fetcher::isIdle() const {
    return m_mode != Fetching::Awaited || (!m_cursor && m_running.empty());
}

void Fetcher::noteEntries(const QList<Entry>& entries) {
    for (const Entry& entry : entries) {
        if (entry.file)
            revisit(entry.row);
    }
}

void Fetcher::revisit(qint64 row) {
    if (m_mode == Fetching::Off || !m_session.isOnline())
        return;
    m_cursor = std::min(m_cursor.value_or(row), row - 1);
    m_step.start();
}

void Fetcher::stop() {
    m_cursor.reset();
    m_retry.stop();
    m_downloads.stopKeeping();
}

void Fetcher::step() {
    if (m_cursor && m_running.size() < FetchesAtOnce) {
        const auto indexed = m_indexer.advance();
        if (!indexed)
            handleFailure(indexed.error());
        const auto work = indexed && !*indexed ? std::optional<Attachment>() : findWork();
        if (!work) {
            m_cursor.reset();
            handleFailure(work.error());
        } else if (const std::optional<Attachment>& attachment = *work) {
            if (attachment->record.state == CopyState::Missing)
                probe(*attachment);
            else
                download(*attachment);
        }
        m_step.start();
    } else if (!m_cursor && m_running.empty()) {
        Q_EMIT idle();
    }
}

Result<std::optional<Attachment>> Fetcher::findWork() {
    return m_context.profile.read([this,
                                   after = m_cursor.value_or(0)](Tx tx) -> Result<std::optional<Attachment>> {
        const qint64 limit = FileSettings::load(tx).fetchLimit;
        const std::vector<qint64> rows = tx.attachments().rowsAfter(after, AttachmentsPerStep);
        for (const qint64 row : rows) {
            m_cursor = row;
            // Most need nothing, and that shows without their message. A damaged record is made anew from
            // it.
            const auto record = tx.attachments().find(row);
            if (m_running.contains(row) || (record && !needsWork(*record, limit)))
                continue;
            auto attachment = Attachment::at(tx, m_context, row);
            if (attachment && (record || needsWork(attachment->record, limit)) && isWelcome(tx, *attachment))
                return attachment;
        }
        if (rows.empty())
            m_cursor.reset();
        return std::optional<Attachment>();
    });
}

bool Fetcher::needsWork(const StoredAttachment& record, qint64 limit) {
    const bool isDue = record.due <= m_context.clock.now();
    switch (record.state) {
    case CopyState::Wanted: return (limit > 0 && record.size <= limit) || hasWholeCopy(m_context, record);
    case CopyState::Kept:
        if (!hasWholeCopy(m_context, record))
            return true;
        return isDue && std::exchange(m_checkAllowance, m_checkAllowance - record.size) > 0;
    case CopyState::Missing:
        if (isWorthAskingFor(record) && !isDue)
            retryBy(record.due);
        return isWorthAskingFor(record) && isDue;
    default: return false;
    }
}

bool Fetcher::isWelcome(Tx tx, const Attachment& attachment) {
    const Entry& entry = attachment.entry;
    // One that is released is announced as new.
    if (attachment.held)
        return false;
    if (entry.outgoing)
        return true;
    const auto account = protocol::AccountId::from(entry.author);
    const auto author = account ? tx.peers().find(*account) : std::nullopt;
    if (!author)
        return false;
    const auto group = GroupView::named(tx, entry.conversation);
    const bool belongs =
        group ? group->membership == Membership::Member : author->relation == store::Relation::Accepted;
    if (author->blocked)
        m_unwelcome.insert(author->name);
    else if (!belongs)
        m_unwelcome.insert(entry.conversation);
    return belongs && !author->blocked;
}

void Fetcher::probe(const Attachment& attachment) {
    const qint64 row = attachment.record.message;
    m_running.emplace(row, 0);
    m_server.probe(attachment.record, [this, attachment, row](const Result<>& found) {
        m_running.erase(row);
        m_step.start();
        const auto want = [](StoredAttachment& record) {
            record.gone = false;
            if (record.state == CopyState::Missing)
                record.state = CopyState::Wanted;
        };
        const Result<> outcome = found ? changeAttachment(m_context, row, want) : found;
        if (outcome) {
            Q_EMIT m_fileRecords.statusChanged(attachment.entry.id);
            revisit(row);
            return;
        }
        if (outcome.is(ErrorCode::UnknownFile))
            m_fileRecords.noteOutcome(attachment, outcome);
        handleFailure(outcome.error());
    });
}

void Fetcher::download(const Attachment& attachment) {
    const qint64 row = attachment.record.message;
    const qint64 lacking = protocol::FileLayout{attachment.record.size}.sealedSize() -
                           QFileInfo(copyPath(m_context, attachment.record)).size();
    qint64 needed = lacking;
    for (const auto& [other, size] : m_running)
        needed += size;
    if (lacking > 0 && needed > roomForCopies(m_context)) {
        handleFailure({ErrorCode::DiskFull, {}});
        return;
    }
    m_running.emplace(row, std::max<qint64>(lacking, 0));
    m_downloads.keep(attachment, [this, row](const Result<>& kept) {
        m_running.erase(row);
        if (!kept)
            handleFailure(kept.error());
        m_step.start();
    });
}

void Fetcher::handleFailure(const Error& cause) {
    if (cause.code == ErrorCode::Cancelled || !m_session.isOnline())
        return;
    if (cause.code == ErrorCode::UnknownFile || cause.code == ErrorCode::FileDamaged) {
        retryBy(m_context.clock.now());
        return;
    }
    // The other files would fare no better.
    if (cause.code == ErrorCode::Unreachable || cause.code == ErrorCode::ProxyFailed ||
        cause.code == ErrorCode::Disconnected)
        m_cursor.reset();
    retryBy(m_context.clock.now() + FetchRetryAfterFailure);
    if (!m_reported.contains(cause.code)) {
        m_reported.insert(cause.code);
        Q_EMIT heldUp(cause);
    }
}

void Fetcher::retryBy(WallTime time) {
    const WallTime wait = std::clamp(time - m_context.clock.now(), ShortestFetchRetry, LongestFetchRetry);
    if (!m_retry.isActive() || wait < m_retry.remainingTimeAsDuration())
        m_retry.start(wait);
}

} // namespace sotto::core
