#include "client/core/devices/archived_files.h"

#include "client/core/files/copies.h"
#include "client/core/files/file_settings.h"

#include <QFile>

namespace sotto::core {
namespace {

/// More than a record and the archive's own sealing add to each chunk.
constexpr qint64 ArchivedChunkOverhead = 128;
/// A link is waited for. What it leaves out, the new device fetches by itself.
constexpr qint64 LargestLinkArchive = qint64{1024} * 1024 * 1024;

/// The rows of the messages whose copies are whole, the most needed first.
std::vector<qint64> rowsWithCopies(const Context& context) {
    const std::chrono::seconds retention = FileSettings::load(context).retention;
    std::vector<qint64> gone;
    std::vector<qint64> others;
    Attachment::forEach(context, [&](const Attachment& attachment) {
        if (const FileStatus status = attachment.status(context, retention); status.kept)
            (status.gone ? gone : others).push_back(attachment.record.message);
    });
    gone.insert(gone.end(), others.begin(), others.end());
    return gone;
}

} // namespace

qint64 writeKeptFiles(const Context& context, ArchiveWriter& archive, qint64 budget,
                      const std::set<store::Tag>& messagesLeftOut) {
    qint64 damaged = 0;
    for (const qint64 row : rowsWithCopies(context)) {
        const Attachment attachment = store::soundValue(Attachment::at(context, row));
        const protocol::FileLayout layout{attachment.record.size};
        if (messagesLeftOut.contains(context.profile.messages().get(row).tag) ||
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

Result<> KeptFileImport::take(Reader& record) {
    const auto author = record.fixed<protocol::AccountId>();
    const store::Tag message = m_context.profile.messages().tagOf(author, record.bytes());
    const bool gone = record.flag();
    const qint64 index = record.u32();
    const ByteView sealed = record.bytes();
    if (!record.ok())
        return ErrorCode::NewerFormat;

    Result<> taken = index == 0 ? begin(message) : Result<>();
    if (taken && m_arrival && m_arrival->message == message) {
        m_arrival->record.gone = gone;
        taken = append(sealed);
    }
    if (taken)
        return {};
    abandon();
    return taken.is(ErrorCode::FileDamaged) ? Result<>() : taken;
}

Result<> KeptFileImport::begin(const store::Tag& message) {
    abandon();
    const auto row = m_context.profile.messages().find(message);
    const auto attachment = row ? Attachment::at(m_context, row->row) : std::nullopt;
    if (!attachment)
        return {};
    if (attachment->record.size > roomForCopies(m_context))
        return ErrorCode::DiskFull;
    auto checker = FileOpener::createChecker(m_context.crypto, attachment->body());
    if (!checker)
        return checker.error();
    const QString path = arrivingCopiesFolder(m_context) + u'/' + copyName(attachment->record);
    auto copy = DiskFile::openInProfile(path);
    if (!copy)
        return copy.error();
    m_arrival.emplace(Arrival{message, attachment->record, path, std::move(*copy), std::move(*checker)});
    return {};
}

Result<> KeptFileImport::append(ByteView sealed) {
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
    syncFolder(arrivingCopiesFolder(m_context));
    markKept(m_context, arrival.record);
    attachmentsOf(m_context).save(arrival.record);
    m_arrival.reset();
    return {};
}

void KeptFileImport::abandon() {
    if (m_arrival)
        QFile::remove(m_arrival->path);
    m_arrival.reset();
}

} // namespace sotto::core
