#include "client/rsa/block_cipher.h"

namespace sotto::rsa {

BlockCipher::BlockCipher(const crypto::Provider& provider, const crypto::RsaKeyFile& key,
                         crypto::OaepHash hash, Direction direction)
    : m_provider(provider), m_key(key), m_hash(hash), m_direction(direction), m_block(key.blockSize()) {
    if (direction == Direction::Encrypt)
        m_encryptor = provider.oaepEncryptor(key, hash);
    else
        m_decryptor = provider.oaepDecryptor(key, hash);
}

std::optional<SecretBytes> BlockCipher::run(const Stretch& stretch, const Labels& labels) {
    const qsizetype count = blocksFor(stretch.bytes.size(), step());
    SecretBytes result;
    result.reserve(count * blockSize());
    for (qsizetype i = 0; i < count; ++i) {
        const ByteView rest = stretch.bytes.sliced(i * step());
        const ByteView piece = rest.first(std::min(step(), rest.size()));
        const SecretBytes label = labels(stretch.firstIndex + i, stretch.last && i == count - 1);
        if (m_encryptor) {
            m_encryptor->encrypt(piece, label.view(), m_block.writable());
            result.append(m_block.view());
        } else if (const auto plaintext = m_decryptor->decrypt(piece, label.view(), m_block.writable())) {
            result.append(*plaintext);
        } else {
            return std::nullopt;
        }
    }
    return result;
}

} // namespace sotto::rsa
