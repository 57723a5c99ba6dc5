#include "client/core/transfer/attachment.h"

#include "client/core/timeline/entries.h"
#include "client/core/transfer/copies.h"
#include "client/core/transfer/file_settings.h"

namespace sotto::core {
namespace {

/// In memory at once.
constexpr int RowsPerIndexPage = 64;
/// Between two turns of the event loop.
constexpr int IndexPagesPerSlice = 32;
/// Reading this many rows again at the next start costs less than a commit for each message.
constexpr qint64 UnrecordedIndexRows = 256;

bool mayOfferFile(const store::StoredMessage& row) {
    if (row.origin != store::Origin::Received && row.origin != store::Origin::Sent)
        return false;
    // JSON can spell the type with escapes.
    return row.json.contains(R"("file")") || row.json.contains(R"(\u006)");
}

std::optional<Attachment> attachmentIn(store::Transaction<store::ConversationStore> tx,
                                       const Context& context, const store::StoredMessage& row) {
    if (!mayOfferFile(row))
        return std::nullopt;
    Entry entry = toEntry(tx, context, row, tx.conversations().get(row.conversation).name);
    if (!entry.file)
        return std::nullopt;
    return Attachment{Attachment::recordOf(tx, entry), std::move(entry), row.heldFor != 0};
}

/// Visits those in the page after `row`, and moves `row` on. False at the end.
bool visitPage(store::Transaction<store::MessageStore> tx, const Context& context, qint64& row,
               const std::function<void(const Attachment&)>& visit) {
    const store::StoredMessages page = tx.messages().afterRow(row, RowsPerIndexPage);
    for (const store::StoredMessage& message : page) {
        if (const auto attachment = attachmentIn(tx, context, message))
            visit(*attachment);
        row = message.row;
    }
    return !page.empty();
}

} // namespace

std::optional<Attachment> Attachment::at(Tx tx, const Context& context, qint64 row) {
    const auto message = store::firstOf(tx.messages().afterRow(row - 1, 1));
    return message && message->row == row ? attachmentIn(tx, context, *message) : std::nullopt;
}

store::StoredAttachment Attachment::recordOf(Tx tx, const Entry& entry) {
    if (auto stored = tx.attachments().find(entry.row))
        return std::move(*stored);
    const e2ee::FileBody& body = entry.file.value();
    return {.message = entry.row,
            .file = body.file,
            .size = body.size,
            .sharesId = tx.attachments().isIdTaken(body.file, entry.row),
            .own = entry.outgoing,
            .disappears = entry.lifetime > 0s};
}

void Attachment::forEach(Tx tx, const Context& context, const std::function<void(const Attachment&)>& visit) {
    // Records that are not stored cannot see each other.
    QSet<protocol::FileId> named;
    const auto visitOnce = [&](Attachment attachment) {
        store::StoredAttachment& record = attachment.record;
        record.sharesId = record.sharesId || named.contains(record.file);
        if (!record.sharesId)
            named.insert(record.file);
        visit(attachment);
    };
    qint64 indexed = FileSettings::load(tx).indexedRow;
    for (const qint64 row : tx.attachments().rowsAfter(0)) {
        if (auto attachment = row <= indexed ? at(tx, context, row) : std::nullopt)
            visitOnce(std::move(*attachment));
    }
    while (visitPage(tx, context, indexed, visitOnce)) {
    }
}

FileStatus Attachment::status(const Context& context, std::chrono::seconds retention) const {
    // A file is complete on the server just before its message is written.
    const WallTime leavesAt = retention > 0s ? entry.time + retention : WallTime::zero();
    return {.kept = hasWholeCopy(context, record),
            .dropped = record.state == store::CopyState::Dropped,
            .gone = record.gone || (retention > 0s && leavesAt <= context.clock.now()),
            .leavesAt = leavesAt};
}

ListedFile Attachment::describe(const Context& context, std::chrono::seconds retention) const {
    return {.file = record.file.toHex(),
            .message = entry.id,
            .conversation = entry.conversation,
            .name = body().name,
            .size = record.size,
            .time = entry.time,
            .status = status(context, retention)};
}

Result<> changeAttachment(const Context& context, qint64 row,
                          const std::function<void(store::StoredAttachment&)>& edit) {
    return context.profile.write([&](store::Transaction<store::AttachmentStore> tx) -> Result<> {
        if (auto attachment = Attachment::at(tx, context, row)) {
            edit(attachment->record);
            tx.attachments().save(attachment->record);
        }
        return {};
    });
}

void markKept(const Context& context, store::StoredAttachment& record) {
    record.state = store::CopyState::Kept;
    record.due = context.clock.now() + CopyCheckInterval;
    record.misses = 0;
}

Result<bool> AttachmentIndexer::advance() {
    std::vector<qint64> found;
    qint64 recorded = 0;
    qint64 row = 0;
    auto ended = m_context.profile.read([&](Tx tx) -> Result<bool> {
        found.clear();
        recorded = FileSettings::load(tx).indexedRow;
        row = std::max(m_row, recorded);
        const auto note = [&](const Attachment& attachment) {
            if (!tx.attachments().find(attachment.record.message))
                found.push_back(attachment.record.message);
        };
        for (int page = 0; page < IndexPagesPerSlice; ++page) {
            if (!visitPage(tx, m_context, row, note))
                return true;
        }
        return false;
    });
    if (!ended)
        return ended;
    if (!found.empty() || (*ended && row - recorded >= UnrecordedIndexRows)) {
        const auto stored = m_context.profile.write([&](Tx tx) -> Result<> {
            for (const qint64 message : found) {
                if (const auto attachment = Attachment::at(tx, m_context, message))
                    tx.attachments().save(attachment->record);
            }
            FileSettings::change(tx, [row](FileSettings& settings) { settings.indexedRow = row; });
            return {};
        });
        if (!stored)
            return stored.error();
    }
    m_row = row;
    return ended;
}

} // namespace sotto::core
