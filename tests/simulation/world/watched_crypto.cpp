// RAND_set_rand_method() is the short way to the salts and seeds of RSA's padding.
#define OPENSSL_SUPPRESS_DEPRECATED

#include "tests/simulation/world/watched_crypto.h"

#include "tests/common/crypto/forwarding_backend.h"
#include "tests/common/crypto/seeded_random.h"
#include "tests/simulation/world/rsa_stock.h"

#include <argon2.h>
#include <openssl/rand.h>

// The linker sends this program's calls of Argon2 here, where they get the lowest cost.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" int __real_argon2id_ctx(argon2_context* context);
extern "C" int __wrap_argon2id_ctx(argon2_context* context) {
    context->m_cost = ARGON2_MIN_MEMORY;
    context->t_cost = context->lanes = context->threads = 1;
    return __real_argon2id_ctx(context);
}
// NOLINTEND(bugprone-reserved-identifier)

namespace sotto::simulation {
namespace {

using namespace crypto;

CryptoWatch* currentWatch = nullptr;

class WatchedGcm final : public Gcm {
public:
    explicit WatchedGcm(std::unique_ptr<Gcm> real) : m_real(std::move(real)) {}

    void setKey(KeyView key) override {
        m_key = ByteView(key).toByteArray();
        m_real->setKey(key);
    }

    void clearKey() override { m_real->clearKey(); }

    void seal(const Nonce& nonce, ByteView associated, ByteView plaintext, MutableBytes sealed) override {
        m_real->seal(nonce, associated, plaintext, sealed);
        const std::size_t tag = qHash(ByteView(sealed.last(TagSize)));
        const std::size_t earlier =
            std::exchange(currentWatch->seals[qHash(QByteArray(m_key + nonce.toByteArray()))], tag);
        if (earlier != 0 && earlier != tag)
            ++currentWatch->reusedNonces;
    }

    bool open(const Nonce& nonce, ByteView associated, ByteView sealed, MutableBytes plaintext) override {
        const bool authentic = m_real->open(nonce, associated, sealed, plaintext);
        if (currentWatch->opened)
            currentWatch->opened(associated, authentic ? ByteView(plaintext) : ByteView());
        return authentic;
    }

private:
    std::unique_ptr<Gcm> m_real;
    QByteArray m_key;
};

class WatchedBackend final : public ForwardingBackend {
public:
    std::unique_ptr<Gcm> gcm() const override { return std::make_unique<WatchedGcm>(m_real->gcm()); }
    SecretBytes generateRsa(int /*bits*/) const override { return stockRsaKey(currentWatch->nextRsaKey++); }
};

/// RSA's padding goes into the ids of channels and of changes of groups, so it must not vary either.
void stillOpenSslsGenerator() {
    static const RAND_METHOD constant{.bytes =
                                          [](unsigned char* output, int size) {
                                              std::fill_n(output, size, 0x11);
                                              return 1;
                                          },
                                      .status = [] { return 1; }};
    RAND_set_rand_method(&constant);
}

} // namespace

CryptoWatch::CryptoWatch() {
    currentWatch = this;
}

CryptoWatch::~CryptoWatch() {
    currentWatch = nullptr;
}

Provider CryptoWatch::provider(quint64 seed) {
    static const Provider watched = [] {
        Provider tested = *Provider::fromBackend(std::make_shared<WatchedBackend>());
        stillOpenSslsGenerator();
        return tested;
    }();
    return watched.withRandom(seededRandom(seed));
}

} // namespace sotto::simulation
