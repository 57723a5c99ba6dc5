#include "common/crypto/gcm_utils.h"
#include "tests/common/crypto/fixtures.h"
#include "tests/common/crypto/rsa_vectors.h"
#include "tests/common/crypto/seeded_random.h"

#ifdef Q_OS_UNIX
#include <sys/wait.h>
#include <unistd.h>
#endif

#include <future>

namespace sotto::crypto {
namespace {

/// Random bytes of a random size, with small sizes and the empty string common.
QByteArray someBytes(const Provider& cases, qsizetype most) {
    const auto dice = cases.randomId<FixedBytes<3, struct Dice>>().bytes;
    return randomBytes(cases, (((dice[0] << 8) | dice[1]) % (most + 1)) >> (dice[2] % 8));
}

/// Every primitive on inputs from `seed`, boiled down to one hash. Null if something did not round-trip.
QByteArray exerciseEverything(const Provider& provider, std::uint64_t seed) {
    const Provider seeded = provider.withRandom(seededRandom(seed));
    const auto signer = *provider.rsaPrivateKey(hex(wycheproof::PrivateKey));
    const auto verifier = *provider.rsaPublicKey(signer->publicDer());
    QByteArray state =
        revealed(provider.x25519(seeded.generateX25519(), seeded.generateX25519().publicKey)).value_or(""_ba);
    GcmUtils predictable(seeded, Workload::Messages);
    GcmUtils real(provider, Workload::Messages);
    for (int round = 0; round < 1500; ++round) {
        state = hmacOf(provider, state, hkdfOf(provider, state, someBytes(seeded, 64), {}, 32));
        predictable.setKey(keyView(state));
        real.setKey(keyView(state));
        if (revealed(predictable.decryptAndVerify(real.encryptAndTag(state, {}), {})) != state)
            return {};
        if (round % 300 == 0 && !verifier->verify(state, signer->sign(state)))
            return {};
        state = provider.sha256({predictable.encryptAndTag(someBytes(seeded, 256), state)}).toByteArray();
    }
    return state;
}

[[maybe_unused]] QByteArray pooledAndDirectRandom(const Provider& provider) {
    return provider.randomId<Digest>().toByteArray() + randomBytes(provider, Digest::Size);
}

} // namespace

/// Each library against the other, against its own threads, and against its own forks.
class InterchangeTest : public OnEachLibrary {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase_data() { addLibraryRows(); }

    void hashesAndDerivationsAgree() {
        const Provider cases = provider().withRandom(seededRandom(1));
        for (int i = 0; i < 1000; ++i) {
            const QByteArray key = someBytes(cases, 200);
            const QByteArray data = someBytes(cases, 4096);
            const QByteArray info = someBytes(cases, 1024);
            const qsizetype size = 1 + someBytes(cases, 500).size();
            QCOMPARE(provider().sha256({key, data}), otherProvider().sha256({QByteArray(key + data)}));
            QCOMPARE(hmacOf(provider(), key, data), hmacOf(otherProvider(), key, data));
            QCOMPARE(hkdfOf(provider(), key, data, info, size),
                     hkdfOf(otherProvider(), key, data, info, size));
        }
    }

    void derivationsAgreeAtTheirLimits() {
        const QByteArray large(4096, 'k');
        QCOMPARE(hmacOf(provider(), {}, {}), hmacOf(otherProvider(), {}, {}));
        QCOMPARE(hmacOf(provider(), large, large), hmacOf(otherProvider(), large, large));
        QCOMPARE(hkdfOf(provider(), {}, {}, {}, 1), hkdfOf(otherProvider(), {}, {}, {}, 1));
        QCOMPARE(hkdfOf(provider(), large, large, large.first(1024), 8160),
                 hkdfOf(otherProvider(), large, large, large.first(1024), 8160));
    }

    void macsUnderOneKeyingEqualSeparateOnesEvenOverTheKey() {
        const auto original = provider().randomId<Digest>();
        Digest key = original;
        Digest second;
        const auto hmac = provider().hmac();
        hmac->setKey(second.bytes);
        hmac->setKey(key.bytes);
        hmac->compute("one", key.bytes);
        hmac->compute("two", second.bytes);
        QCOMPARE(key.toByteArray(), hmacOf(otherProvider(), original, "one"));
        QCOMPARE(second.toByteArray(), hmacOf(otherProvider(), original, "two"));
    }

    void whatOneSealsTheOtherOpens() {
        const Provider cases = provider().withRandom(seededRandom(2));
        GcmUtils sealer(cases, Workload::Messages);
        GcmUtils opener(otherProvider(), Workload::Messages);
        for (int i = 0; i < 500; ++i) {
            const QByteArray key = randomBytes(cases, 32);
            const QByteArray plaintext = someBytes(cases, 65535);
            const QByteArray associated = someBytes(cases, 300);
            sealer.setKey(keyView(key));
            opener.setKey(keyView(key));
            QCOMPARE(
                revealed(opener.decryptAndVerify(sealer.encryptAndTag(plaintext, associated), associated)),
                plaintext);
        }
    }

    void keyAgreementMeetsInTheMiddle() {
        const Provider ours = provider().withRandom(seededRandom(3));
        const Provider theirs = otherProvider().withRandom(seededRandom(4));
        for (int i = 0; i < 50; ++i) {
            const X25519KeyPair alice = ours.generateX25519();
            const X25519KeyPair bob = theirs.generateX25519();
            const auto shared = revealed(ours.x25519(alice, bob.publicKey));
            QVERIFY(shared);
            QCOMPARE(shared, revealed(theirs.x25519(bob, alice.publicKey)));
            const auto anyBytes = ours.randomId<X25519Public>();
            QCOMPARE(revealed(ours.x25519(alice, anyBytes)), revealed(theirs.x25519(alice, anyBytes)));
        }
    }

    void holdsMoreKeysThanMbedTlsHasSlots() {
        const auto keyFor = [](qsizetype i) { return QByteArray::number(i).rightJustified(32); };
        std::vector<std::unique_ptr<Gcm>> ciphers;
        for (int i = 0; i < 200; ++i)
            ciphers.emplace_back(provider().gcm(Workload::Messages))->setKey(keyView(keyFor(i)));
        const auto opener = otherProvider().gcm(Workload::Messages);
        for (qsizetype i = 0; i < std::ssize(ciphers); ++i) {
            opener->setKey(keyView(keyFor(i)));
            QCOMPARE(openWith(*opener, {}, {}, sealWith(*ciphers[i], {}, {}, "hello")), "hello"_ba);
        }
    }

    void threadsGetWhatOneThreadGets() {
        const Provider& shared = provider();
        std::vector<std::future<QByteArray>> threads;
        threads.reserve(8);
        for (int seed = 0; seed < 8; ++seed)
            threads.push_back(std::async(std::launch::async, exerciseEverything, std::cref(shared), seed));
        for (int seed = 0; seed < 8; ++seed) {
            const QByteArray expected = exerciseEverything(otherProvider(), seed);
            QVERIFY(!expected.isEmpty());
            QCOMPARE(threads[seed].get(), expected);
        }
    }

    void threadsNeverShareANonce() {
        const auto draw = [&shared = provider()] {
            QSet<Nonce> nonces;
            for (int i = 0; i < 20'000; ++i)
                nonces.insert(shared.randomId<Nonce>());
            return nonces;
        };
        std::array<std::future<QSet<Nonce>>, 4> threads;
        std::ranges::generate(threads, [&] { return std::async(std::launch::async, draw); });
        QSet<Nonce> all;
        for (auto& thread : threads)
            all.unite(thread.get());
        QCOMPARE(all.size(), 80'000);
    }

    void aCipherOutlivesTheThreadThatMadeIt() {
        const auto gcm = std::async(std::launch::async, [&shared = provider()] {
                             return shared.gcm(Workload::Bulk);
                         }).get();
        gcm->setKey(keyView(QByteArray(32, 'k')));
        QCOMPARE(openWith(*gcm, {}, {}, sealWith(*gcm, {}, {}, "hello")), "hello"_ba);
    }

#ifdef Q_OS_UNIX
    void aForkedChildDrawsOtherRandomBytes() {
        const Provider& shared = provider();
        QByteArray childs = pooledAndDirectRandom(shared);
        std::array<int, 2> ends{};
        QCOMPARE(pipe(ends.data()), 0);
        const pid_t child = fork();
        if (child == 0)
            _exit(write(ends[1], pooledAndDirectRandom(shared).constData(), childs.size()) > 0 ? 0 : 1);
        close(ends[1]);
        const QByteArray parents = pooledAndDirectRandom(shared);
        QCOMPARE(read(ends[0], childs.data(), childs.size()), childs.size());
        close(ends[0]);
        QCOMPARE(waitpid(child, nullptr, 0), child);
        QVERIFY(!childs.contains(parents.first(Digest::Size)));
        QVERIFY(!childs.contains(parents.last(Digest::Size)));
    }
#endif
};

} // namespace sotto::crypto

QTEST_APPLESS_MAIN(sotto::crypto::InterchangeTest)
#include "interchange_test.moc"
