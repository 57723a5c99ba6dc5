#include "client/core/enrol/archive.h"

namespace sotto::core {
namespace {

constexpr qsizetype ArchiveChunk = crypto::ChunkCipher::ChunkSize;

} // namespace

Error unwritable(const QFileDevice& file) {
    return {ErrorCode::FileUnwritable, file.fileName() + ": "_L1 + file.errorString()};
}

ArchiveWriter::ArchiveWriter(const crypto::Provider& crypto, const ArchiveKey& key, QFileDevice& file)
    : m_cipher(crypto, key.span()), m_file(file) {}

void ArchiveWriter::add(ByteView record) {
    m_pending.append(Writer().count(record.size()).take());
    append(record);
}

void ArchiveWriter::append(ByteView records) {
    m_pending.append(records);
    if (m_pending.size() <= ArchiveChunk)
        return;
    ByteView rest = m_pending.view();
    for (; rest.size() > ArchiveChunk; rest = rest.sliced(ArchiveChunk))
        writeChunk(rest.first(ArchiveChunk), false);
    m_pending = SecretBytes(rest);
}

Result<> ArchiveWriter::finish() {
    writeChunk(m_pending.view(), true);
    return m_failed || !m_file.flush() ? unwritable(m_file) : Result<>();
}

void ArchiveWriter::writeChunk(ByteView plaintext, bool last) {
    QByteArray sealed(plaintext.size() + crypto::TagSize, Qt::Uninitialized);
    m_cipher.seal({m_index++, last}, plaintext, mutableBytes(sealed));
    m_failed = m_failed || m_file.write(sealed) != sealed.size();
}

ArchiveReader::ArchiveReader(const crypto::Provider& crypto, const ArchiveKey& key, QFileDevice& file)
    : m_cipher(crypto, key.span()), m_file(file) {}

Result<SecretBytes> ArchiveReader::next() {
    for (;;) {
        Reader reader(m_buffer.view().sliced(m_taken));
        const ByteView record = reader.bytes();
        if (reader.ok()) {
            m_taken = m_buffer.size() - reader.remaining();
            return SecretBytes(record);
        }
        if (m_ended && m_taken == m_buffer.size())
            return SecretBytes();
        if (m_ended || !readChunk())
            return Error{ErrorCode::BackupDamaged, m_file.fileName()};
    }
}

bool ArchiveReader::readChunk() {
    const QByteArray sealed = m_file.read(ArchiveChunk + crypto::TagSize);
    m_ended = m_file.atEnd();
    SecretBytes chunk(ArchiveChunk);
    const auto plaintext =
        m_cipher.open({m_index++, m_ended}, sealed, chunk.writable().first<ArchiveChunk>());
    if (!plaintext)
        return false;
    m_buffer = SecretBytes(m_buffer.view().sliced(std::exchange(m_taken, 0)));
    m_buffer.append(*plaintext);
    return true;
}

} // namespace sotto::core
