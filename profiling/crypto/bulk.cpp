#include "common/crypto/chunk_cipher.h"
#include "common/crypto/openssl/handles.h"
#include "profiling/crypto/parts.h"
#include "profiling/harness/timing.h"

namespace sotto::bench {
namespace {

using crypto::ChunkCipher;

/// The fewest EVP calls that seal a chunk, with the key set once: the ceiling for ChunkCipher.
class BareEvp {
public:
    explicit BareEvp(crypto::KeyView key) {
        ensure(EVP_EncryptInit_ex2(m_context.get(), EVP_aes_256_gcm(), key.data(), nullptr, nullptr) == 1,
               Trouble);
    }

    void seal(ByteView chunk, MutableBytes sealed) {
        const crypto::Nonce nonce;
        std::uint8_t* tag = sealed.last(crypto::TagSize).data();
        int written = 0;
        ensure(EVP_EncryptInit_ex2(m_context.get(), nullptr, nullptr, nonce.bytes.data(), nullptr) == 1 &&
                   EVP_EncryptUpdate(m_context.get(), sealed.data(), &written, unsignedData(chunk),
                                     ChunkCipher::ChunkSize) == 1 &&
                   EVP_EncryptFinal_ex(m_context.get(), tag, &written) == 1 &&
                   EVP_CIPHER_CTX_ctrl(m_context.get(), EVP_CTRL_AEAD_GET_TAG, crypto::TagSize, tag) == 1,
               Trouble);
    }

private:
    static constexpr const char* Trouble = "OpenSSL refused AES-256-GCM. Check its configuration.";

    crypto::openssl::Handle<EVP_CIPHER_CTX, EVP_CIPHER_CTX_free> m_context{EVP_CIPHER_CTX_new()};
};

} // namespace

void measureBulk(const CryptoRun& run) {
    run.report.heading(u"Sealing 64 KiB chunks"_s);
    const auto key = run.provider.randomId<crypto::Digest>();
    const QByteArray chunk(ChunkCipher::ChunkSize, 'x');
    QByteArray sealed(chunk.size() + crypto::TagSize, '\0');
    ChunkCipher ours(run.provider, key.bytes);
    BareEvp bare(key.bytes);

    bare.seal(chunk, mutableBytes(sealed));
    std::array<std::uint8_t, ChunkCipher::ChunkSize> opened{};
    ensure(ours.open({}, sealed, opened) == ByteView(chunk),
           "ChunkCipher and bare EVP calls disagree. Run the crypto tests.");

    std::uint64_t index = 0;
    const auto samples = timeInterleaved({[&] { ours.seal({index++, false}, chunk, mutableBytes(sealed)); },
                                          [&] { bare.seal(chunk, mutableBytes(sealed)); }},
                                         run.budget * 4);
    run.report.figure(u"bulk.sotto"_s, ChunkCipher::ChunkSize / median(samples[0]), u"GB/s"_s,
                      u"ChunkCipher::seal"_s);
    run.report.figure(u"bulk.openssl"_s, ChunkCipher::ChunkSize / median(samples[1]), u"GB/s"_s,
                      u"bare EVP calls"_s);
    run.report.figure(u"bulk.fraction_of_openssl"_s, speedup(samples[0], samples[1]), u"ratio"_s);
}

} // namespace sotto::bench
