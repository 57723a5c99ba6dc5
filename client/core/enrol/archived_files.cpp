#include "client/core/enrol/archived_files.h"

#include "client/core/transfer/copies.h"
#include "client/core/transfer/file_settings.h"
#include "client/platform/disk.h"

#include <QFile>

namespace sotto::core {
namespace {

/// More than a record and the archive's own sealing add to each chunk.
constexpr qint64 ArchivedChunkOverhead = 128;
/// A link is waited for. What it leaves out, the new device fetches by itself.
constexpr qint64 LargestLinkArchive = qint64{1024} * 1024 * 1024;

/// The rows of the messages whose copies are whole, the most needed first.
std::vector<qint64> rowsWithCopies(store::Transaction<> tx, const Context& context, bool onlyThoseThatLeave) {
    const std::chrono::seconds retention = FileSettings::load(tx).retention;
    std::vector<qint64> gone;
    std::vector<qint64> others;
    Attachment::forEach(tx, context, [&](const Attachment& attachment) {
        if (const FileStatus status = attachment.status(context, retention); status.kept)
            (status.gone ? gone : others).push_back(attachment.record.message);
    });
    if (!onlyThoseThatLeave || retention > 0s)
        gone.insert(gone.end(), others.begin(), others.end());
    return gone;
}

} // namespace

qint64 writeKeptFiles(store::Transaction<store::MessageStore> tx, const Context& context, RecordSink& archive,
                      qint64 budget, const std::set<store::Tag>& messagesLeftOut, bool onlyThoseThatLeave) {
    qint64 damaged = 0;
    for (const qint64 row : rowsWithCopies(tx, context, onlyThoseThatLeave)) {
        const Attachment attachment = store::soundValue(Attachment::at(tx, context, row));
        const protocol::FileLayout layout{attachment.record.size};
        if (messagesLeftOut.contains(tx.messages().get(row).tag) ||
            layout.sealedSize() + (layout.chunks() * ArchivedChunkOverhead) > budget - archive.size())
            continue;
        const QByteArray id = QByteArray::fromHex(attachment.entry.id.toLatin1());
        const auto add = [&](qint64 index, ByteView sealed) {
            Writer record(sealed.size() + ArchivedChunkOverhead);
            record.u8(KeptFileRecord).raw(attachment.entry.author).bytes(id).flag(attachment.record.gone);
            archive.add(record.count(index).bytes(sealed).take());
        };
        if (!readCheckedCopy(context.crypto, attachment.body(), copyPath(context, attachment.record), add))
            ++damaged;
    }
    return damaged;
}

qint64 linkArchiveBudget(const Context& context, const QJsonObject& fileLimits) {
    const auto limit = [&](QLatin1StringView name) {
        return std::max<qint64>(fileLimits[name].toInteger(), 0);
    };
    const qint64 room = std::min({limit("max_size"_L1), limit("quota"_L1) - limit("used"_L1),
                                  roomForCopies(context), LargestLinkArchive});
    return std::max<qint64>(room, 0);
}

KeptFileImport::~KeptFileImport() {
    abandon();
}

Result<> KeptFileImport::take(Tx tx, Reader& record) {
    const auto author = record.fixed<protocol::AccountId>();
    const store::Tag message = tx.messages().tagOf(author, record.bytes());
    const bool gone = record.flag();
    const qint64 index = record.u32();
    const ByteView sealed = record.bytes();
    if (!record.ok())
        return ErrorCode::NewerFormat;

    Result<> taken = index == 0 ? begin(tx, message) : Result<>();
    if (taken && m_arrival && m_arrival->message == message) {
        m_arrival->record.gone = gone;
        taken = append(tx, sealed);
    }
    if (taken)
        return {};
    abandon();
    return taken.is(ErrorCode::FileDamaged) ? Result<>() : taken;
}

Result<> KeptFileImport::begin(Tx tx, const store::Tag& message) {
    abandon();
    const auto row = tx.messages().find(message);
    const auto attachment = row ? Attachment::at(tx, m_context, row->row) : std::nullopt;
    if (!attachment)
        return {};
    if (attachment->record.size > roomForCopies(m_context))
        return ErrorCode::DiskFull;
    auto checker = FileOpener::createChecker(m_context.crypto, attachment->body());
    if (!checker)
        return checker.error();
    const QString path = arrivingCopiesFolder(m_context) + u'/' + copyName(attachment->record);
    auto copy = platform::DiskFile::openInProfile(path);
    if (!copy)
        return copy.error();
    m_arrival.emplace(Arrival{message, attachment->record, path, std::move(*copy), std::move(*checker)});
    return {};
}

Result<> KeptFileImport::append(Tx tx, ByteView sealed) {
    Arrival& arrival = m_arrival.value();
    const qint64 offset = arrival.checker->count() * protocol::FileLayout::SealedChunk;
    if (auto opened = arrival.checker->absorb(sealed); !opened)
        return opened;
    if (auto written = arrival.copy.stream(offset, sealed); !written)
        return written;
    if (arrival.checker->count() < protocol::FileLayout{arrival.record.size}.chunks())
        return {};

    if (const auto checked = arrival.checker->conclude(); !checked)
        return checked.error();
    if (auto synced = arrival.copy.sync(); !synced)
        return synced;
    platform::syncFolder(arrivingCopiesFolder(m_context));
    markKept(m_context, arrival.record);
    tx.attachments().save(arrival.record);
    m_arrival.reset();
    return {};
}

void KeptFileImport::abandon() {
    if (m_arrival)
        QFile::remove(m_arrival->path);
    m_arrival.reset();
}

} // namespace sotto::core
