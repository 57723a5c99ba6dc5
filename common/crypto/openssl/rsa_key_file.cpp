#include "common/crypto/rsa_key_file.h"

#include "common/crypto/openssl/rsa_numbers.h"

#include <openssl/core_names.h>
#include <openssl/decoder.h>
#include <openssl/pem.h>
#include <openssl/pkcs12.h>

namespace sotto::crypto {
namespace {

using Stream = openssl::Handle<BIO, BIO_free>;

/// OpenSSL's default of 2,048 rounds of PBKDF2 hardly slows a search for the passphrase.
constexpr int PassphraseRounds = 600'000;

/// OpenSSL may want the passphrase several times for one key, and the user is asked once.
struct PassphraseRequest {
    const RsaKeyFile::PassphraseSource& source;
    bool made = false;
    std::optional<SecretBytes> answer;

    static int serve(char* buffer, int capacity, int /*writing*/, void* self) {
        auto& request = *static_cast<PassphraseRequest*>(self);
        if (!std::exchange(request.made, true))
            request.answer = request.source();
        if (!request.answer || request.answer->size() > capacity)
            return -1;
        std::ranges::copy(request.answer->view(), buffer);
        return static_cast<int>(request.answer->size());
    }
};

bool hasPrivateHalf(const openssl::Key& key) {
    return key && openssl::keyNumber(key, OSSL_PKEY_PARAM_RSA_D);
}

/// Null if there is no key, or an encrypted one did not open.
openssl::Key decodeBestKey(ByteView pem, PassphraseRequest& passphrase) {
    const Stream stream(BIO_new_mem_buf(openssl::nonNullData(pem), static_cast<int>(pem.size())));
    EVP_PKEY* decoded = nullptr;
    const openssl::Handle<OSSL_DECODER_CTX, OSSL_DECODER_CTX_free> decoder(
        OSSL_DECODER_CTX_new_for_pkey(&decoded, "PEM", nullptr, nullptr, 0, nullptr, nullptr));
    require(stream && decoder &&
                OSSL_DECODER_CTX_set_pem_password_cb(decoder.get(), PassphraseRequest::serve, &passphrase) ==
                    1,
            "key file set-up");
    openssl::Key first;
    // Each turn reads one PEM section, until one makes no headway.
    for (int left = 0; std::exchange(left, BIO_pending(stream.get())) != BIO_pending(stream.get());) {
        openssl::succeeded(OSSL_DECODER_from_bio(decoder.get(), stream.get()) == 1);
        openssl::Key key(std::exchange(decoded, nullptr));
        if (passphrase.made || hasPrivateHalf(key))
            return key;
        if (!first)
            first = std::move(key);
    }
    return first;
}

template <typename Buffer>
Buffer writtenBy(const std::function<int(BIO*)>& write) {
    const Stream stream(BIO_new(BIO_s_secmem()));
    require(stream && write(stream.get()) == 1, "writing a key file");
    char* text = nullptr;
    const long size = BIO_get_mem_data(stream.get(), &text);
    Buffer pem;
    pem.append(ByteView(text, size));
    return pem;
}

} // namespace

std::variant<RsaKeyFile, KeyFileFault> RsaKeyFile::read(ByteView pem, const PassphraseSource& passphrase) {
    using enum KeyFileFault::Cause;
    PassphraseRequest request{passphrase};
    const openssl::Key key = decodeBestKey(pem, request);
    if (!key && request.made)
        return KeyFileFault{request.answer ? WrongPassphrase : NoPassphrase};
    if (!key)
        return KeyFileFault{NoKey};
    if (EVP_PKEY_get_base_id(key.get()) != EVP_PKEY_RSA)
        return KeyFileFault{OtherKind, QString::fromLatin1(EVP_PKEY_get0_type_name(key.get()))};

    RsaKeyFile file;
    file.m_bits = EVP_PKEY_get_bits(key.get());
    if (file.m_bits < MinBits || file.m_bits > MaxBits)
        return KeyFileFault{WrongSize, QString::number(file.m_bits)};
    if (!openssl::publicNumbersAreSane(key, 3))
        return KeyFileFault{Unsound};
    file.m_publicDer = openssl::toDer<QByteArray>(i2d_PublicKey, key.get());
    if (hasPrivateHalf(key)) {
        if (!openssl::privateNumbersAgree(key))
            return KeyFileFault{Unsound};
        file.m_privateDer = openssl::toDer<SecretBytes>(i2d_PrivateKey, key.get());
        file.m_multiPrime = openssl::keyNumber(key, OSSL_PKEY_PARAM_RSA_FACTOR3) != nullptr;
    }
    return file;
}

RsaKeyFile::RsaKeyFile(const RsaPrivateKey& key)
    : m_publicDer(key.publicDer()), m_privateDer(key.privateDer()), m_bits(key.bits()) {}

QByteArray RsaKeyFile::publicPem() const {
    const openssl::Key key = openssl::parseKey(d2i_PublicKey, EVP_PKEY_RSA, m_publicDer);
    return writtenBy<QByteArray>([&](BIO* stream) { return PEM_write_bio_PUBKEY(stream, key.get()); });
}

SecretBytes RsaKeyFile::privatePem(ByteView passphrase) const {
    const openssl::Key key = openssl::parseKey(d2i_PrivateKey, EVP_PKEY_RSA, privateDer());
    const openssl::Handle<PKCS8_PRIV_KEY_INFO, PKCS8_PRIV_KEY_INFO_free> plain(EVP_PKEY2PKCS8(key.get()));
    require(plain && passphrase.size() <= LongestPassphrase, "writing a key file");
    return writtenBy<SecretBytes>([&](BIO* stream) {
        if (passphrase.isEmpty())
            return PEM_write_bio_PKCS8_PRIV_KEY_INFO(stream, plain.get());
        const openssl::Handle<X509_SIG, X509_SIG_free> sealed(
            PKCS8_encrypt(-1, EVP_aes_256_cbc(), passphrase.data(), static_cast<int>(passphrase.size()),
                          nullptr, 16, PassphraseRounds, plain.get()));
        return sealed ? PEM_write_bio_PKCS8(stream, sealed.get()) : 0;
    });
}

} // namespace sotto::crypto
