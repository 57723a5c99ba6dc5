#pragma once

#include "common/crypto/oaep.h"
#include "common/crypto/provider.h"
#include "common/crypto/rsa_key_file.h"

namespace sotto::rsa {

enum class Direction : std::uint8_t { Encrypt, Decrypt };

/// The OAEP label of the block at `index`. `last` marks the last block of the call that asks. Several
/// threads may ask at once.
using Labels = std::function<SecretBytes(std::uint64_t index, bool last)>;

/// Consecutive blocks of a file.
struct Stretch {
    ByteView bytes;
    std::uint64_t firstIndex = 0;
    /// What Labels is told about its last block.
    bool last = true;
};

/// Encrypts or decrypts block by block, with a key context of its own. One thread uses an object at a time.
class BlockCipher {
public:
    /// `provider` and `key` outlive this object.
    BlockCipher(const crypto::Provider& provider, const crypto::RsaKeyFile& key, crypto::OaepHash hash,
                Direction direction);

    /// The same cipher with a new context. Any thread may call this while another uses the object.
    BlockCipher another() const { return {m_provider, m_key, m_hash, m_direction}; }

    Direction direction() const { return m_direction; }
    qsizetype blockSize() const { return m_key.blockSize(); }
    /// The plaintext of a full block.
    qsizetype capacity() const { return blockSize() - crypto::oaepOverhead(m_hash); }
    /// The input that makes one block.
    qsizetype step() const { return m_direction == Direction::Encrypt ? capacity() : blockSize(); }

    /// An empty stretch counts as one block. Gives nothing if a block does not decrypt; encrypting cannot
    /// fail.
    std::optional<SecretBytes> run(const Stretch& stretch, const Labels& labels);

private:
    const crypto::Provider& m_provider;
    const crypto::RsaKeyFile& m_key;
    crypto::OaepHash m_hash;
    Direction m_direction;
    std::unique_ptr<crypto::OaepEncryptor> m_encryptor;
    std::unique_ptr<crypto::OaepDecryptor> m_decryptor;
    SecretBytes m_block;
};

/// How many blocks of `step` bytes hold `size` bytes. Nothing takes one block too.
constexpr qsizetype blocksFor(qsizetype size, qsizetype step) {
    return std::max<qsizetype>((size + step - 1) / step, 1);
}

} // namespace sotto::rsa
