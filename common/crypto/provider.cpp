#include "common/crypto/provider.h"

#include "common/base/per_thread.h"
#include "common/crypto/backend.h"
#include "common/crypto/fork_count.h"
#include "common/crypto/ml_kem.h"
#include "common/crypto/require.h"
#include "common/crypto/rsa_key_check.h"
#include "common/crypto/rsa_key_file.h"
#include "common/crypto/self_test.h"

#include <QStringList>

#include <algorithm>

namespace sotto::crypto {
namespace {

/// A call to a random generator costs as much as several hundred of its bytes.
struct RandomPool {
    std::array<std::uint8_t, 768> bytes{};
    std::size_t left = 0;
    const Backend* source = nullptr;
    unsigned forks = 0;
};

constexpr std::size_t slotOf(Algorithm algorithm) {
    return static_cast<std::size_t>(algorithm);
}

template <typename Key>
Result<std::unique_ptr<Key>> keyOrRefusal(std::unique_ptr<Key> key) {
    if (!key)
        return ErrorCode::BadKey;
    return key;
}

} // namespace

Provider::Provider(Backends backends) : m_backends(std::move(backends)), m_anySizeRsa(makeOpenSslBackend()) {}

Result<Provider> Provider::fromEnvironment() {
    const QString forced = qEnvironmentVariable("SOTTO_CRYPTO").trimmed().toLower();
    if (forced.isEmpty())
        return create();
    if (forced == "mbedtls"_L1)
        return create(Library::MbedTls);
    if (forced == "openssl"_L1)
        return create(Library::OpenSsl);
    return Error{ErrorCode::CryptoUnavailable,
                 u"SOTTO_CRYPTO names no back end. Set it to mbedtls or openssl, or unset it."_s};
}

Result<Provider> Provider::create(std::optional<Library> forced) {
    auto routes = DefaultRoutes;
    for (Route& route : routes)
        route.library = forced.value_or(route.library);
    return fromRoutes(routes);
}

Result<Provider> Provider::fromRoutes(std::span<const Route> changes) {
    const auto mbedTls = makeMbedTlsBackend();
    const auto openSsl = makeOpenSslBackend();
    Backends backends;
    for (const auto routes : {std::span<const Route>(DefaultRoutes), changes}) {
        for (const Route& route : routes)
            backends.at(slotOf(route.algorithm)) = route.library == Library::MbedTls ? mbedTls : openSsl;
    }
    return selfTested(std::move(backends));
}

Result<Provider> Provider::fromBackend(const std::shared_ptr<const Backend>& backend) {
    Backends backends;
    backends.fill(backend);
    return selfTested(std::move(backends));
}

Result<Provider> Provider::selfTested(Backends backends) {
    Provider provider(std::move(backends));
    const auto failure = [](const Backend& library, const QString& what) {
        return Error{
            ErrorCode::CryptoUnavailable,
            u"%1 failed the start-up self-test (%2). Check its configuration, or install it again."_s.arg(
                library.name(), what)};
    };
    // Key checks and certificates need OpenSSL under any table.
    if (!provider.m_anySizeRsa->start())
        return failure(*provider.m_anySizeRsa, u"it does not start"_s);
    for (const Route& route : DefaultRoutes) {
        const Backend& library = provider.backend(route.algorithm);
        if (!library.start())
            return failure(library, u"it does not start"_s);
        if (!passesSelfTest(library, route.algorithm))
            return failure(library, QString::fromLatin1(route.title));
    }
    return provider;
}

Provider Provider::withRandom(RandomSource source) const {
    Provider copy = *this;
    copy.m_injectedRandom = std::move(source);
    return copy;
}

QString Provider::description() const {
    QStringList lines;
    for (const Route& route : DefaultRoutes)
        lines << u"%1: %2"_s.arg(QLatin1StringView(route.title), backend(route.algorithm).name());
    lines << u"ML-KEM-768, X.509, key checks, RSA above 4096 bits: "_s + m_anySizeRsa->name()
          << u"Argon2id: libargon2"_s;
    return lines.join(u'\n');
}

const Backend& Provider::backend(Algorithm algorithm) const {
    return *m_backends[slotOf(algorithm)];
}

const Backend& Provider::rsaBackend(Algorithm algorithm, int bits) const {
    return backend(algorithm).supportsRsa(bits) ? backend(algorithm) : *m_anySizeRsa;
}

const Backend& Provider::rsaBackend(Algorithm algorithm, const RsaKeyFile& key) const {
    return key.isMultiPrime() ? *m_anySizeRsa : rsaBackend(algorithm, key.bits());
}

void Provider::random(MutableBytes output) const {
    if (m_injectedRandom)
        m_injectedRandom(output);
    else
        backend(Algorithm::Random).random(output);
}

void Provider::pooledRandom(MutableBytes output) const {
    auto& pool = perThread<RandomPool>();
    if (m_injectedRandom || output.size() > pool.bytes.size()) {
        random(output);
        return;
    }
    const Backend* source = &backend(Algorithm::Random);
    const unsigned forks = forkCount();
    if (pool.left < output.size() || pool.source != source || pool.forks != forks) {
        source->random(pool.bytes);
        pool.left = pool.bytes.size();
        pool.source = source;
        pool.forks = forks;
    }
    pool.left -= output.size();
    const MutableBytes taken = MutableBytes(pool.bytes).subspan(pool.left, output.size());
    std::ranges::copy(taken, output.begin());
    wipe(taken.data(), taken.size());
}

Digest Provider::sha256(std::initializer_list<ByteView> parts) const {
    return backend(Algorithm::Sha256).sha256(parts);
}

std::unique_ptr<Sha256Stream> Provider::sha256Stream() const {
    return backend(Algorithm::Sha256).sha256Stream();
}

void Provider::hmacSha256(ByteView key, ByteView message, KeyOutput output) const {
    backend(Algorithm::Hmac).hmacSha256(key, message, output);
}

std::unique_ptr<Hmac> Provider::hmac() const {
    return backend(Algorithm::Hmac).hmac();
}

void Provider::hkdfSha256(ByteView salt, ByteView input, ByteView info, MutableBytes output) const {
    backend(Algorithm::Hkdf).hkdf(HkdfHash::Sha256, salt, input, info, output);
}

void Provider::hkdfSha512(ByteView salt, ByteView input, ByteView info, MutableBytes output) const {
    backend(Algorithm::Hkdf).hkdf(HkdfHash::Sha512, salt, input, info, output);
}

std::unique_ptr<Gcm> Provider::gcm(Workload workload) const {
    return backend(workload == Workload::Messages ? Algorithm::MessageGcm : Algorithm::BulkGcm).gcm();
}

X25519KeyPair Provider::generateX25519() const {
    X25519Private privateKey;
    random(privateKey.writable());
    return x25519From(std::move(privateKey));
}

X25519KeyPair Provider::x25519From(X25519Private privateKey) const {
    const X25519Public publicKey = backend(Algorithm::X25519).x25519Public(privateKey);
    return {std::move(privateKey), publicKey};
}

std::optional<X25519Shared> Provider::x25519(const X25519KeyPair& ours, const X25519Public& theirs) const {
    return backend(Algorithm::X25519).x25519(ours, theirs);
}

KemKeyPair Provider::generateKem() const {
    KemKeyPair pair;
    random(pair.seed.writable());
    pair.publicKey = mlkem::publicKeyOf(pair.seed);
    return pair;
}

std::optional<KemCapsule> Provider::encapsulate(ByteView publicKey) const {
    Secret<32, KemCapsule> randomness;
    random(randomness.writable());
    return mlkem::encapsulate(publicKey, randomness.span());
}

std::unique_ptr<RsaPrivateKey> Provider::generateRsa(int bits) const {
    require(bits >= MinRsaBits && bits <= MaxRsaBits && bits % 8 == 0, "the choice of an RSA key size");
    auto key = rsaPrivateKey(rsaBackend(Algorithm::RsaGeneration, bits).generateRsa(bits).view());
    require(static_cast<bool>(key), "RSA key generation");
    return *std::move(key);
}

Result<std::unique_ptr<RsaPrivateKey>> Provider::rsaPrivateKey(ByteView der) const {
    const std::optional<int> bits = checkRsaPrivateKey(der);
    return keyOrRefusal(bits ? rsaBackend(Algorithm::RsaPrivate, *bits).rsaPrivateKey(der) : nullptr);
}

Result<std::unique_ptr<RsaPublicKey>> Provider::rsaPublicKey(ByteView der) const {
    const std::optional<int> bits = checkRsaPublicKey(der);
    return keyOrRefusal(bits ? rsaBackend(Algorithm::RsaPublic, *bits).rsaPublicKey(der) : nullptr);
}

std::unique_ptr<OaepEncryptor> Provider::oaepEncryptor(const RsaKeyFile& key, OaepHash hash) const {
    return rsaBackend(Algorithm::RsaPublic, key).oaepEncryptor(key.publicDer(), hash);
}

std::unique_ptr<RsaPublicKey> Provider::rsaVerifier(const RsaKeyFile& key) const {
    auto verifier = rsaBackend(Algorithm::RsaPublic, key).rsaPublicKey(key.publicDer());
    require(verifier != nullptr, "loading an RSA key");
    return verifier;
}

std::unique_ptr<OaepDecryptor> Provider::oaepDecryptor(const RsaKeyFile& key, OaepHash hash) const {
    require(key.isPrivate(), "loading an RSA key");
    return rsaBackend(Algorithm::RsaPrivate, key).oaepDecryptor(key.privateDer(), hash);
}

std::unique_ptr<RsaPrivateKey> Provider::rsaSigner(const RsaKeyFile& key) const {
    auto signer = rsaBackend(Algorithm::RsaPrivate, key).rsaPrivateKey(key.privateDer());
    require(signer != nullptr, "loading an RSA key");
    return signer;
}

} // namespace sotto::crypto
