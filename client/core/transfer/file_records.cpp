#include "client/core/transfer/file_records.h"

#include "client/core/model/transfer.h"
#include "client/core/transfer/copies.h"
#include "client/core/transfer/file_settings.h"
#include "client/platform/disk.h"

#include <QFile>

namespace sotto::core {
namespace {

using store::CopyState;
using store::FileChore;
using store::StoredAttachment;

// The uploader may put a lost file back at once, or after a holiday. These cover about three months.
constexpr int MissesWithoutWait = 4;
constexpr int MostMisses = 26;
constexpr WallTime FirstMissWait = 10min;
constexpr WallTime LongestMissWait = std::chrono::days(7);
/// Asking again for a damaged file costs a download.
constexpr int MissesForDamage = 6;

void markMissing(StoredAttachment& record, bool damaged, WallTime now) {
    record.gone = !damaged;
    if (record.state == CopyState::Dropped)
        return;
    record.state = CopyState::Missing;
    record.misses = std::min(record.misses + (damaged ? MissesForDamage : 1), MostMisses);
    const int doublings = record.misses - MissesWithoutWait - 1;
    record.due = doublings < 0 ? WallTime::zero()
                               : now + std::min<WallTime>(FirstMissWait * (1 << doublings), LongestMissWait);
}

/// A row that is only damaged still counts: a backup may bring its key back.
bool hasLostItsMessage(store::Transaction<store::MessageStore> tx, const Context& context,
                       const StoredAttachment& record) {
    const auto row = store::firstOf(tx.messages().afterRow(record.message - 1, 1));
    return !row || row->row != record.message ||
           (row->origin != store::Origin::Damaged && !Attachment::at(tx, context, record.message));
}

} // namespace

bool isWorthAskingFor(const StoredAttachment& record) {
    return record.misses < MostMisses;
}

FileRecords::FileRecords(const Context& context, Session& session, Changes& changes, ServerFiles& server)
    : m_context(context), m_server(server), m_holds(context, changes, server) {
    adoptArrivedCopies(context);
    finishErasing();
    // Held messages that are declined go without notice.
    session.onLogin([this](Tx tx, const protocol::LoginReply&) {
        for (const StoredAttachment& orphan : tx.attachments().orphans())
            erase(tx, orphan.file, false);
    });
}

QString FileRecords::tagLogPath(const protocol::FileId& file) const {
    return copyPath(m_context, file) + ".tags"_L1;
}

QString FileRecords::companionPath(const store::StoredUpload& upload) const {
    return upload.copyHash ? copyPath(m_context, upload.file) : tagLogPath(upload.file);
}

bool FileRecords::mayKeep(qint64 size) const {
    return size <= std::max(SmallFileSize, readFileSettings(m_context).fetchLimit) &&
           size <= roomForCopies(m_context);
}

void FileRecords::discardUpload(Tx tx, const protocol::FileId& file) {
    m_server.tell(tx, {FileChore::Kind::Delete, file});
    tx.afterCommit([this, file] {
        QFile::remove(copyPath(m_context, file));
        QFile::remove(tagLogPath(file));
    });
}

void FileRecords::erase(Tx tx, const protocol::FileId& file, bool forEveryone) {
    if (forEveryone)
        m_server.tell(tx, {FileChore::Kind::Delete, file});
    // Anyone can name any id, so which copy goes shows only once the message has gone.
    tx.attachments().addChore({FileChore::Kind::Erase, file});
    tx.afterCommit([this] { finishErasing(); });
}

void FileRecords::finishErasing() {
    const auto chores = m_context.profile.read([](Tx tx) -> Result<std::vector<FileChore>> {
        return tx.attachments().choresOf(FileChore::Kind::Erase);
    });
    if (!chores || chores->empty())
        return;
    std::ignore = m_context.profile.write([&](Tx tx) -> Result<> {
        for (const FileChore& chore : *chores) {
            eraseRecords(tx, chore.file);
            tx.attachments().removeChore(chore.id);
        }
        platform::syncFolder(copiesFolder(m_context));
        return {};
    });
    for (const FileChore& chore : *chores)
        QTimer::singleShot(0, this, [this, file = chore.file] { Q_EMIT erased(file); });
}

void FileRecords::eraseRecords(Tx tx, const protocol::FileId& file) {
    const store::StoredAttachments records = tx.attachments().withFile(file);
    bool isNeeded = false;
    // A message that went before it was indexed may have had a timer.
    bool mayBeHeld = records.empty();
    for (const StoredAttachment& record : records) {
        if (!hasLostItsMessage(tx, m_context, record)) {
            isNeeded = true;
            continue;
        }
        mayBeHeld = mayBeHeld || record.disappears;
        QFile::remove(copyPath(m_context, record));
        tx.attachments().remove(record.message);
    }
    if (isNeeded)
        return;
    QFile::remove(copyPath(m_context, file));
    if (mayBeHeld)
        m_server.tell(tx, {FileChore::Kind::Release, file});
}

void FileRecords::notePosted(Tx tx, const Entry& entry) {
    StoredAttachment record = Attachment::recordOf(tx, entry);
    if (hasWholeCopy(m_context, record))
        markKept(m_context, record);
    tx.attachments().save(record);
    m_holds.add(tx, entry.row);
    FileSettings::change(tx, [&](FileSettings& settings) { settings.postedRow = entry.row; });
}

void FileRecords::noteOutcome(const Attachment& attachment, const Result<>& outcome) {
    const bool missed = outcome.is(ErrorCode::UnknownFile) || outcome.is(ErrorCode::FileDamaged);
    const bool whole = hasWholeCopy(m_context, attachment.record);
    // What cannot be finished only takes room.
    if (missed || (outcome.is(ErrorCode::DiskFull) && !whole))
        QFile::remove(copyPath(m_context, attachment.record));
    const WallTime now = m_context.clock.now();
    const bool wasKept = attachment.record.state == CopyState::Kept && attachment.record.due > now;
    if (missed || (outcome && whole && !wasKept)) {
        // Without the record, the next run checks the copy, or asks, once more.
        std::ignore = changeAttachment(m_context, attachment.record.message, [&](StoredAttachment& record) {
            if (missed) {
                markMissing(record, outcome.is(ErrorCode::FileDamaged), now);
            } else {
                // A copy that was not kept before has just come from the server.
                record.gone = record.freed || (record.gone && record.state == CopyState::Kept);
                markKept(m_context, record);
            }
        });
        Q_EMIT statusChanged(attachment.entry.id);
    }
}

Result<> FileRecords::drop(const std::vector<qint64>& rows) {
    // The copies go first, which makes room for the commit on a full disk.
    auto dropped = m_context.profile.write([&](Tx tx) -> Result<> {
        store::StoredAttachments records;
        for (const qint64 row : rows) {
            if (auto attachment = Attachment::at(tx, m_context, row)) {
                QFile::remove(copyPath(m_context, attachment->record));
                records.push_back(std::move(attachment->record));
            }
        }
        for (StoredAttachment& record : records) {
            record.state = CopyState::Dropped;
            tx.attachments().save(record);
        }
        return {};
    });
    Q_EMIT statusChanged({});
    return dropped;
}

Result<> FileRecords::free(const std::vector<protocol::FileId>& files) {
    const QSet<protocol::FileId> chosen(files.begin(), files.end());
    auto freed = m_context.profile.write([&](Tx tx) -> Result<> {
        Attachment::forEach(tx, m_context, [&](const Attachment& attachment) {
            StoredAttachment record = attachment.record;
            if (record.own && chosen.contains(record.file)) {
                record.gone = record.freed = true;
                tx.attachments().save(record);
            }
        });
        for (const protocol::FileId& file : files)
            m_server.tell(tx, {FileChore::Kind::Delete, file});
        return {};
    });
    Q_EMIT statusChanged({});
    return freed;
}

} // namespace sotto::core
