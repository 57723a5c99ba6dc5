#include "common/crypto/backend.h"
#include "tests/common/crypto/fixtures.h"
#include "tests/common/crypto/forwarding_backend.h"
#include "tests/common/crypto/seeded_random.h"

#include <QRegularExpression>

namespace sotto::crypto {
namespace {

/// Seals correctly, and opens anything.
class GullibleGcm final : public Gcm {
public:
    explicit GullibleGcm(std::unique_ptr<Gcm> real) : m_real(std::move(real)) {}

    void setKey(KeyView key) override { m_real->setKey(key); }
    void clearKey() override { m_real->clearKey(); }

    void seal(const Nonce& nonce, ByteView associated, ByteView plaintext, MutableBytes sealed) override {
        m_real->seal(nonce, associated, plaintext, sealed);
    }

    bool open(const Nonce& nonce, ByteView associated, ByteView sealed, MutableBytes plaintext) override {
        std::ignore = m_real->open(nonce, associated, sealed, plaintext);
        return true;
    }

private:
    std::unique_ptr<Gcm> m_real;
};

/// A real back end with at most one algorithm broken.
class FaultyBackend final : public ForwardingBackend {
public:
    explicit FaultyBackend(std::optional<Algorithm> fault) : m_fault(fault) {}

    QString name() const override { return u"Faulty 1.0"_s; }

    void random(MutableBytes output) const override {
        if (m_fault == Algorithm::Random)
            std::ranges::fill(output, 4);
        else
            m_real->random(output);
    }

    Digest sha256(std::initializer_list<ByteView> parts) const override {
        return m_fault == Algorithm::Sha256 ? m_real->sha256({*parts.begin()}) : m_real->sha256(parts);
    }

    void hmacSha256(ByteView key, ByteView message, KeyOutput output) const override {
        m_real->hmacSha256(m_fault == Algorithm::Hmac ? ByteView() : key, message, output);
    }

    void hkdf(HkdfHash hash, ByteView salt, ByteView input, ByteView info,
              MutableBytes output) const override {
        m_real->hkdf(hash, salt, input, info, m_fault == Algorithm::Hkdf ? output.first(32) : output);
    }

    std::unique_ptr<Gcm> gcm() const override {
        return m_fault == Algorithm::MessageGcm ? std::make_unique<GullibleGcm>(m_real->gcm())
                                                : m_real->gcm();
    }

    std::optional<X25519Shared> x25519(const X25519KeyPair& ours, const X25519Public& theirs) const override {
        return m_fault == Algorithm::X25519 ? X25519Shared() : m_real->x25519(ours, theirs);
    }

private:
    std::optional<Algorithm> m_fault;
};

} // namespace

class ProviderTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void cleanup() { qunsetenv("SOTTO_CRYPTO"); }

    void theEnvironmentChoosesTheLibraries_data() {
        QTest::addColumn<QByteArray>("setting");
        QTest::addColumn<bool>("cipherOnMbedTls");
        QTest::addColumn<int>("rowsOnMbedTls");
        QTest::newRow("default") << ""_ba << true << 2;
        QTest::newRow("mbedtls") << "mbedtls"_ba << true << 10;
        QTest::newRow("openssl") << "openssl"_ba << false << 0;
        QTest::newRow("as its makers spell it") << "mbedTLS\r"_ba << true << 10;
    }

    void theEnvironmentChoosesTheLibraries() {
        QFETCH(const QByteArray, setting);
        QFETCH(const bool, cipherOnMbedTls);
        QFETCH(const int, rowsOnMbedTls);
        qputenv("SOTTO_CRYPTO", setting);
        const auto provider = Provider::fromEnvironment();
        QVERIFY(provider);
        QCOMPARE(provider->description().count("mbedTLS"_L1), rowsOnMbedTls);
        QCOMPARE(provider->description().contains("AES-256-GCM, messages: mbedTLS"_L1), cipherOnMbedTls);
        const auto typeOf = [](const Gcm& gcm) { return typeid(gcm).hash_code(); };
        QCOMPARE(typeOf(*provider->gcm(Workload::Messages)) == typeOf(*makeMbedTlsBackend()->gcm()),
                 cipherOnMbedTls);
    }

    void oneRowCanChangeAlone() {
        const QString description =
            Provider::fromRoutes(std::array{Route{Algorithm::Hkdf, Library::MbedTls}})->description();
        QCOMPARE(QString(description).replace(QRegularExpression(u"HKDF.*"_s), {}),
                 Provider::create()->description().replace(QRegularExpression(u"HKDF.*"_s), {}));
        QVERIFY(description.contains("HKDF-SHA256: mbedTLS"_L1));
    }

    void anUnknownLibraryIsRefused() {
        qputenv("SOTTO_CRYPTO", "sodium");
        const auto provider = Provider::fromEnvironment();
        QVERIFY(provider.is(ErrorCode::CryptoUnavailable));
        QVERIFY(provider.error().detail.contains("mbedtls or openssl"_L1));
    }

    void aSoundBackEndPassesTheSelfTest() {
        QVERIFY(Provider::fromBackend(std::make_shared<FaultyBackend>(std::nullopt)));
    }

    void theSelfTestNamesWhatIsBroken_data() {
        QTest::addColumn<Algorithm>("fault");
        QTest::newRow("AES-256-GCM") << Algorithm::MessageGcm;
        QTest::newRow("SHA-256") << Algorithm::Sha256;
        QTest::newRow("HMAC") << Algorithm::Hmac;
        QTest::newRow("HKDF") << Algorithm::Hkdf;
        QTest::newRow("X25519") << Algorithm::X25519;
        QTest::newRow("Random") << Algorithm::Random;
    }

    void theSelfTestNamesWhatIsBroken() {
        QFETCH(const Algorithm, fault);
        const auto provider = Provider::fromBackend(std::make_shared<FaultyBackend>(fault));
        QVERIFY(provider.is(ErrorCode::CryptoUnavailable));
        const QString start =
            "Faulty 1.0 failed the start-up self-test ("_L1 + QLatin1StringView(QTest::currentDataTag());
        QVERIFY2(provider.error().detail.startsWith(start), qPrintable(provider.error().detail));
    }

    void anInjectedSourceFeedsOnlyItsCopy() {
        const Provider real = *Provider::create();
        const auto draw = [](const Provider& provider) {
            const QByteArray id = provider.randomId<Nonce>().toByteArray();
            return id + provider.generateX25519().publicKey.toByteArray();
        };
        QCOMPARE(draw(real.withRandom(seededRandom(1))), draw(real.withRandom(seededRandom(1))));
        QVERIFY(draw(real.withRandom(seededRandom(1))) != draw(real.withRandom(seededRandom(2))));
        QVERIFY(draw(real) != draw(real));
    }
};

} // namespace sotto::crypto

QTEST_APPLESS_MAIN(sotto::crypto::ProviderTest)
#include "provider_test.moc"
