#include "client/core/transfer/tag_log.h"

#include "common/base/encoding.h"
#include "common/crypto/gcm.h"

#include <QUuid>

namespace sotto::core {
namespace {

constexpr std::uint8_t TagLogVersion = 1;
constexpr qsizetype TagLogHeaderSize = 1 + 8 + 1 + 16;

/// version u8 | when the source last changed u64 | open u8 | the boot in which it was opened [16]
QByteArray tagLogHeader(qint64 sourceChanged, bool open) {
    const QUuid boot = open ? QUuid::fromString(QLatin1StringView(QSysInfo::bootUniqueId())) : QUuid();
    return Writer().u8(TagLogVersion).u64(sourceChanged).flag(open).raw(boot.toRfc4122()).take();
}

Result<> writeTagLogHeader(const platform::DiskFile& file, qint64 sourceChanged, bool open) {
    const auto written = file.write(0, tagLogHeader(sourceChanged, open));
    return written ? file.sync() : written;
}

} // namespace

Result<> TagLog::create(const QString& path, const platform::DiskFile::Status& source) {
    const auto file = platform::DiskFile::openInProfile(path);
    return file ? writeTagLogHeader(*file, source.changed, false) : file.error();
}

Result<std::unique_ptr<TagLog>> TagLog::open(const QString& path, const platform::DiskFile::Status& source) {
    auto file = platform::DiskFile::openInProfile(path);
    if (!file)
        return file.error();
    std::array<std::uint8_t, TagLogHeaderSize> buffer{};
    const auto header = file->read(0, buffer);
    if (!header)
        return header.error();
    const bool closed = *header == tagLogHeader(source.changed, false);
    const bool sameBoot =
        !QSysInfo::bootUniqueId().isEmpty() && *header == tagLogHeader(source.changed, true);
    if (!closed && !sameBoot)
        return ErrorCode::Damaged;
    if (const auto marked = writeTagLogHeader(*file, source.changed, true); !marked)
        return marked.error();
    return std::unique_ptr<TagLog>(new TagLog(std::move(*file), source.changed));
}

TagLog::TagLog(platform::DiskFile file, qint64 sourceChanged)
    : m_file(std::move(file)), m_sourceChanged(sourceChanged),
      m_count((m_file.status().size - TagLogHeaderSize) / crypto::TagSize) {}

TagLog::~TagLog() {
    // A log that stays marked as open is safe: after the next boot its upload starts over.
    if (m_file.sync())
        std::ignore = writeTagLogHeader(m_file, m_sourceChanged, false);
}

Result<bool> TagLog::admit(qint64 index, ByteView tag) {
    const qint64 offset = TagLogHeaderSize + (index * crypto::TagSize);
    if (index < m_count) {
        std::array<std::uint8_t, crypto::TagSize> buffer{};
        const auto logged = m_file.read(offset, buffer);
        return logged ? Result<bool>(*logged == tag) : logged.error();
    }
    if (const auto written = m_file.write(offset, tag); !written)
        return written.error();
    ++m_count;
    return true;
}

} // namespace sotto::core
