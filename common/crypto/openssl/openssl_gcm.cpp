#include "common/crypto/openssl/openssl_gcm.h"

#include "common/crypto/openssl/handles.h"

#include <algorithm>
#include <utility>

namespace sotto::crypto::openssl {
namespace {

class EvpGcm final : public Gcm {
public:
    explicit EvpGcm(const EVP_CIPHER* cipher) : m_context(EVP_CIPHER_CTX_new()) {
        require(m_context && EVP_EncryptInit_ex2(m_context.get(), cipher, nullptr, nullptr, nullptr) == 1,
                "AES-GCM set-up");
    }

    void setKey(KeyView key) override {
        require(EVP_EncryptInit_ex2(m_context.get(), nullptr, key.data(), nullptr, nullptr) == 1,
                "AES-GCM keying");
        m_keyed = true;
    }

    /// Overwrites the key schedule, which is cheaper than to free the context and make another.
    void clearKey() override {
        setKey(std::array<std::uint8_t, KeyView::extent>{});
        m_keyed = false;
    }

    void seal(const Nonce& nonce, ByteView associated, ByteView plaintext, MutableBytes sealed) override {
        require(std::ssize(sealed) == plaintext.size() + TagSize, "the size of an AES-GCM buffer");
        process(Direction::Encrypt, nonce, associated, plaintext, sealed);
        require(finish() && EVP_CIPHER_CTX_ctrl(m_context.get(), EVP_CTRL_AEAD_GET_TAG, TagSize,
                                                sealed.last(TagSize).data()) == 1,
                "AES-GCM sealing");
    }

    bool open(const Nonce& nonce, ByteView associated, ByteView sealed, MutableBytes plaintext) override {
        require(std::ssize(plaintext) == sealed.size() - TagSize, "the size of an AES-GCM buffer");
        std::array<char, TagSize> tag{};
        std::ranges::copy(sealed.last(TagSize), tag.begin());
        process(Direction::Decrypt, nonce, associated, sealed.chopped(TagSize), plaintext);
        const bool authentic =
            succeeded(EVP_CIPHER_CTX_ctrl(m_context.get(), EVP_CTRL_AEAD_SET_TAG, TagSize, tag.data()) == 1 &&
                      finish());
        if (!authentic)
            std::ranges::fill(plaintext, 0);
        return authentic;
    }

private:
    enum class Direction : std::uint8_t { Decrypt = 0, Encrypt = 1 };

    void process(Direction direction, const Nonce& nonce, ByteView associated, ByteView input,
                 MutableBytes output) {
        require(m_keyed, "AES-GCM without a key");
        require(EVP_CipherInit_ex2(m_context.get(), nullptr, nullptr, nonce.bytes.data(),
                                   static_cast<int>(direction), nullptr) == 1 &&
                    update(associated, nullptr) && update(input, output.data()),
                "AES-GCM");
    }

    bool update(ByteView input, std::uint8_t* output) {
        int written = 0;
        return input.isEmpty() || (std::in_range<int>(input.size()) &&
                                   EVP_CipherUpdate(m_context.get(), output, &written, unsignedData(input),
                                                    static_cast<int>(input.size())) == 1);
    }

    bool finish() {
        std::uint8_t unused = 0;
        int written = 0;
        return EVP_CipherFinal_ex(m_context.get(), &unused, &written) == 1;
    }

    Handle<EVP_CIPHER_CTX, EVP_CIPHER_CTX_free> m_context;
    bool m_keyed = false;
};

} // namespace

std::unique_ptr<Gcm> makeGcm(const EVP_CIPHER* aes256Gcm) {
    return std::make_unique<EvpGcm>(aes256Gcm);
}

} // namespace sotto::crypto::openssl
