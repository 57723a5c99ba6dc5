#include "common/crypto/openssl/handles.h"
#include "profiling/harness/timing.h"
#include "profiling/speech/simulated_call.h"
#include "profiling/voice/parts.h"

#include <numeric>

namespace sotto::bench {
namespace {

constexpr qsizetype AesBlock = 16;

/// One direction of one AES mode under a fixed key.
class AesMode {
public:
    AesMode(const EVP_CIPHER* cipher, bool encrypts) : m_context(EVP_CIPHER_CTX_new()) {
        ensure(m_context && EVP_CipherInit_ex2(m_context.get(), cipher, m_fixed.data(), nullptr,
                                               encrypts ? 1 : 0, nullptr) == 1,
               "OpenSSL lacks an AES mode.");
    }

    /// `input` is whole blocks, except in a mode that needs none.
    QByteArray run(const QByteArray& input) {
        QByteArray output(input.size(), Qt::Uninitialized);
        int size = 0;
        int rest = 0;
        ensure(EVP_CipherInit_ex2(m_context.get(), nullptr, nullptr, m_fixed.data(), -1, nullptr) == 1 &&
                   EVP_CIPHER_CTX_set_padding(m_context.get(), 0) == 1 &&
                   EVP_CipherUpdate(m_context.get(), mutableBytes(output).data(), &size, unsignedData(input),
                                    static_cast<int>(input.size())) == 1 &&
                   EVP_CipherFinal_ex(m_context.get(), mutableBytes(output).data() + size, &rest) == 1,
               "AES failed.");
        return output;
    }

private:
    crypto::openssl::Handle<EVP_CIPHER_CTX, EVP_CIPHER_CTX_free> m_context;
    /// Key and IV: nothing here is secret.
    std::array<std::uint8_t, 32> m_fixed{1};
};

QByteArray flipped(QByteArray bytes, qsizetype bit) {
    mutableBytes(bytes)[bit / 8] ^= static_cast<std::uint8_t>(1U << (bit % 8));
    return bytes;
}

/// The most bytes that any one bit changes. A garbled byte is right by chance once in 256 times.
int worstDamage(const EVP_CIPHER* cipher, const QByteArray& plaintext) {
    const QByteArray ciphertext = AesMode(cipher, true).run(plaintext);
    AesMode decryption(cipher, false);
    ensure(decryption.run(ciphertext) == plaintext, "AES did not give the frame back.");
    int worst = 0;
    for (qsizetype bit = 0; bit < ciphertext.size() * 8; ++bit) {
        const QByteArray damaged = decryption.run(flipped(ciphertext, bit));
        worst = std::max(worst, std::inner_product(plaintext.begin(), plaintext.end(), damaged.begin(), 0,
                                                   std::plus(), std::not_equal_to()));
    }
    return worst;
}

double rejectedPercent(const crypto::Provider& crypto, const QByteArray& plaintext) {
    const auto key = randomVoiceKey(crypto, {}, 1);
    const QByteArray frame = valueOf(key->expand(crypto).seal(1000, plaintext));
    e2ee::SFrameKey opener = key->expand(crypto);
    double rejected = 0;
    for (qsizetype bit = 0; bit < frame.size() * 8; ++bit)
        rejected += opener.open(flipped(frame, bit)) ? 0 : 1;
    ensure(opener.open(frame) == plaintext, "SFrame refused an undamaged frame.");
    return 100 * rejected / static_cast<double>(frame.size() * 8);
}

} // namespace

void measureCiphers(const VoiceRun& run) {
    voice::FrameSamples samples{};
    std::copy_n(run.sentences.front().begin() + samplesIn(1s), samples.size(), samples.begin());
    const QByteArray packet = voice::VoicePacket{false, 0, voice::Encoder().encode(samples)}.encode();

    run.report.heading(u"Encrypting a frame of %1 bytes"_s.arg(packet.size()));
    AesMode aes128(EVP_aes_128_gcm(), true);
    AesMode aes256(EVP_aes_256_gcm(), true);
    reportMicroseconds(run.report,
                       {{u"voice.cipher.aes128_gcm"_s, [&] { aes128.run(packet); }},
                        {u"voice.cipher.aes256_gcm"_s, [&] { aes256.run(packet); }}},
                       VoiceTimingBudget);

    run.report.heading(u"What one flipped bit does to a frame"_s);
    const QByteArray padded = packet.leftJustified((packet.size() / AesBlock + 1) * AesBlock, '\0');
    for (const auto& [mode, cipher] :
         {std::pair(u"ecb"_s, EVP_aes_256_ecb()), std::pair(u"cbc"_s, EVP_aes_256_cbc()),
          std::pair(u"cfb"_s, EVP_aes_256_cfb128()), std::pair(u"ofb"_s, EVP_aes_256_ofb())})
        run.report.figure(u"voice.bit_flip."_s + mode, worstDamage(cipher, padded), u"bytes"_s,
                          u"damaged, unnoticed"_s);
    run.report.figure(u"voice.bit_flip.gcm_rejected"_s, rejectedPercent(run.crypto, packet), u"%"_s,
                      u"of all single flips, in SFrame"_s);
}

} // namespace sotto::bench
