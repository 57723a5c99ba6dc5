#include "common/crypto/chunk_cipher.h"

#include "common/crypto/require.h"

#include <QtEndian>

namespace sotto::crypto {
namespace {

Nonce chunkNonce(ChunkPosition position) {
    Nonce nonce;
    qToBigEndian(position.index, &nonce.bytes[Nonce::Size - 1 - sizeof position.index]);
    nonce.bytes.back() = position.last ? 1 : 0;
    return nonce;
}

bool fitsPosition(qsizetype size, ChunkPosition position) {
    if (!position.last)
        return size == ChunkCipher::ChunkSize;
    return size >= (position.index == 0 ? 0 : 1) && size <= ChunkCipher::ChunkSize;
}

} // namespace

ChunkCipher::ChunkCipher(const Provider& provider, KeyView key) : m_gcm(provider.gcm(Workload::Bulk)) {
    m_gcm->setKey(key);
}

void ChunkCipher::seal(ChunkPosition position, ByteView plaintext, MutableBytes sealed) {
    require(fitsPosition(plaintext.size(), position), "the size of a chunk");
    m_gcm->seal(chunkNonce(position), {}, plaintext, sealed);
}

std::optional<ByteView> ChunkCipher::open(ChunkPosition position, ByteView sealed,
                                          std::span<std::uint8_t, ChunkSize> buffer) {
    const qsizetype size = sealed.size() - TagSize;
    if (!fitsPosition(size, position) || !m_gcm->open(chunkNonce(position), {}, sealed, buffer.first(size)))
        return std::nullopt;
    return ByteView(buffer.data(), size);
}

} // namespace sotto::crypto
