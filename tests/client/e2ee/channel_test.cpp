#include "client/e2ee/channel_set.h"
#include "client/e2ee/limits.h"
#include "common/protocol/limits.h"
#include "profiling/specimens/prekeys.h"

#include <QRandomGenerator>
#include <QScopedValueRollback>
#include <QTest>

using namespace sotto;
using namespace sotto::e2ee;
using protocol::KeyType;

class ChannelTest : public QObject {
    Q_OBJECT

    struct Device {
        protocol::DeviceAddress address;
        crypto::X25519KeyPair key;
        protocol::DeviceRecord record;

        LocalDevice local() const { return {address, key}; }
        RemoteDevice remote() const { return {address.account, record}; }
    };

    crypto::Provider m_crypto = *crypto::Provider::create();
    Cipher m_cipher{m_crypto};
    std::unique_ptr<crypto::RsaPrivateKey> m_signing = m_crypto.generateRsa(protocol::RsaBits);
    Device m_ana = makeDevice();
    Device m_ben = makeDevice();
    bench::Prekeys m_prekeys{m_crypto, m_ben.address};
    PrekeySecrets& m_secrets = m_prekeys.secrets;
    WallTime m_now = 1000h;
    Channel m_anas;
    Channel m_bens;

    Device makeDevice() const {
        Device device{{m_crypto.randomId<protocol::AccountId>(), 1}, m_crypto.generateX25519(), {1}};
        device.record.keys.set(KeyType::RsaSigning, m_signing->publicDer())
            .set(KeyType::X25519, device.key.publicKey);
        return device;
    }

    Result<Agreement> anaInitiates(const std::optional<protocol::SignedPrekey>& oneTime,
                                   WallTime oldest = {}) const {
        return initiate(
            m_crypto, m_ana.local(), m_ben.remote(), m_prekeys.lasting.sign(*m_signing),
            oneTime ? oneTime->sign(*m_signing, protocol::SignedPrekey::Use::OneTime) : QByteArray(), oldest);
    }
    Agreement anaInitiates() const { return *anaInitiates(m_prekeys.oneTime); }

    Agreement benResponds(const Handshake& handshake, const Device& initiator) const {
        return *respond(m_crypto, m_ben.local(), initiator.remote(), handshake, m_secrets);
    }

    QByteArray seal(Channel& channel, const QByteArray& text) {
        return *channel.encryptMessage(
            m_cipher, {m_crypto.randomId<protocol::EnvelopeId>(), m_ana.address, m_ben.address}, text, m_now);
    }

    QByteArray open(Channel& channel, const QByteArray& bytes) {
        const auto envelope = ChannelEnvelope::parse(bytes);
        const auto json = envelope ? channel.decrypt(m_cipher, *envelope, m_now) : ErrorCode::Malformed;
        return json ? json->view().toByteArray() : "refused"_ba;
    }

    static QByteArray stateOf(const Channel& channel) {
        SecretWriter writer;
        channel.writeTo(writer);
        return writer.take().view().toByteArray();
    }

    static Channel restored(const QByteArray& state) {
        Reader reader(state);
        return Channel::readFrom(reader);
    }

    /// Turns in which each side writes two messages. `isLost` decides on each. Returns the turns that mixed
    /// ML-KEM in.
    QList<int> converse(int turns, const std::function<bool(const ChannelHeader&)>& isLost = {}) {
        QList<int> mixing;
        for (int turn = 0; turn < turns; ++turn) {
            Channel& writer = turn % 2 == 0 ? m_anas : m_bens;
            Channel& reader = turn % 2 == 0 ? m_bens : m_anas;
            for (int message = 0; message < 2; ++message) {
                const QByteArray envelope = seal(writer, "text");
                const ChannelHeader header = ChannelEnvelope::parse(envelope)->header;
                m_kemBytes += header.kemPart.size();
                if (header.mixesKem && message == 0)
                    mixing.append(turn);
                if (!(isLost && isLost(header)) && open(reader, envelope) != "text")
                    return {-1};
            }
        }
        return mixing;
    }

    qsizetype m_kemBytes = 0;

    ChannelId addTo(ChannelSet& set) const {
        Channel channel;
        channel.setKey({m_crypto.randomId<ChannelId>(), {}, {}, {}});
        set.add(std::move(channel));
        return set.current()->id();
    }

private Q_SLOTS:
    void init() {
        Agreement agreement = anaInitiates();
        m_bens.setKey(benResponds(*Handshake::parse(agreement.handshake), m_ana));
        m_anas.setKey(std::move(agreement));
    }

    void agreesWithoutAOneTimePrekey() {
        const Agreement anas = *anaInitiates(std::nullopt);
        std::swap(*m_secrets.kemSeed, m_prekeys.lastingKem.seed);
        auto oneTime = std::exchange(m_secrets.oneTimePrekey, std::nullopt);
        const Agreement bens = benResponds(*Handshake::parse(anas.handshake), m_ana);
        m_secrets.oneTimePrekey = std::move(oneTime);
        std::swap(*m_secrets.kemSeed, m_prekeys.lastingKem.seed);
        QVERIFY(anas.rootKey.view() == bens.rootKey.view());
        QCOMPARE(anas.channel, bens.channel);
    }

    void theKeyIsBoundToAccountDeviceAndWrappedSecret() {
        const Agreement anas = anaInitiates();
        Handshake handshake = *Handshake::parse(anas.handshake);
        Device other{{m_crypto.randomId<protocol::AccountId>(), 1}, m_ana.key.clone(), m_ana.record};
        QVERIFY(benResponds(handshake, other).rootKey.view() != anas.rootKey.view());
        other.address = m_ana.address;
        QVERIFY(benResponds(handshake, other).rootKey.view() == anas.rootKey.view());
        other.record.id = 2;
        QVERIFY(benResponds(handshake, other).rootKey.view() != anas.rootKey.view());

        // A bad RSA ciphertext gives no error of its own.
        handshake.wrappedSecret[100] = static_cast<char>(~handshake.wrappedSecret[100]);
        QVERIFY(benResponds(handshake, m_ana).rootKey.view() != anas.rootKey.view());
    }

    void theKeyNeedsTheKemSecret() {
        const Agreement anas = anaInitiates();
        Handshake handshake = *Handshake::parse(anas.handshake);
        std::swap(*m_secrets.kemSeed, m_prekeys.lastingKem.seed);
        const Agreement withOtherKey = benResponds(handshake, m_ana);
        std::swap(*m_secrets.kemSeed, m_prekeys.lastingKem.seed);
        QVERIFY(withOtherKey.rootKey.view() != anas.rootKey.view());
        handshake.kemCiphertext[7] = static_cast<char>(~handshake.kemCiphertext[7]);
        QVERIFY(benResponds(handshake, m_ana).rootKey.view() != anas.rootKey.view());
        handshake.kemCiphertext.clear();
        QVERIFY(!respond(m_crypto, m_ben.local(), m_ana.remote(), handshake, m_secrets));
    }

    void noPrekeyLeadsBelowSuite2() {
        using protocol::SignedPrekey;
        const auto with = [this](const QByteArray& lasting, const QByteArray& oneTime) {
            return initiate(m_crypto, m_ana.local(), m_ben.remote(), lasting, oneTime);
        };
        const QByteArray lasting = m_prekeys.lasting.sign(*m_signing);
        SignedPrekey old = m_prekeys.lasting;
        old.suite = 1;
        QVERIFY(with(old.sign(*m_signing), {}).is(ErrorCode::MissingPrekey));
        SignedPrekey bare = m_prekeys.oneTime;
        bare.keys.set(KeyType::MlKem768, {});
        QVERIFY(anaInitiates(bare).is(ErrorCode::BadKey));
        bare.keys.set(KeyType::MlKem768, QByteArray(crypto::KemPublicKeySize, '\xff'));
        QVERIFY(anaInitiates(bare).is(ErrorCode::BadKey));
        QVERIFY(!with(lasting, m_secrets.oneTimePrekey->publicKey.toByteArray()));
        QVERIFY(with(lasting, lasting).is(ErrorCode::BadSignature));
        QVERIFY(anaInitiates(m_prekeys.oneTime, 1ms).is(ErrorCode::MissingPrekey));
        const QScopedValueRollback fresh(m_prekeys.lasting.made, WallTime(1ms));
        QVERIFY(!Handshake::parse(anaInitiates(m_prekeys.oneTime, 1ms)->handshake)->oneTimePrekey);
    }

    void mlKemEntersTheRootAtLeastEvery50Turns_data() {
        QTest::addColumn<int>("withheld");
        QTest::newRow("nothing") << 0;
        QTest::newRow("first offers") << int{crypto::KemPublicKeySize};
        QTest::newRow("first answers") << int{crypto::KemCiphertextSize};
        QTest::newRow("both") << -1;
    }

    void mlKemEntersTheRootAtLeastEvery50Turns() {
        QFETCH(const int, withheld);
        m_kemBytes = 0;
        constexpr int Turns = 500;
        const QList<int> mixing = converse(Turns, [=](const ChannelHeader& header) {
            return header.number == 0 && !header.kemPart.isEmpty() &&
                   (withheld < 0 || header.kemPart.size() == withheld);
        });
        int last = 0;
        for (const int turn : mixing + QList{Turns}) {
            QVERIFY2(turn > last && turn - last <= 50, qPrintable(QDebug::toString(mixing)));
            last = turn;
        }
        if (withheld == 0)
            QCOMPARE_LT(m_kemBytes / Turns, 60);
    }

    void anExchangeBeginsOnTheFirstTurnAfterAnHour() {
        QCOMPARE(converse(4), QList<int>());
        m_now += 59min;
        QCOMPARE(converse(4), QList<int>());
        m_now += 1min;
        QCOMPARE(converse(10), QList{2});
    }

    void aMixedChainDoesNotOpenWithTheClassicalSecretsAlone() {
        converse(2);
        m_now += 1h;
        QCOMPARE(open(m_bens, seal(m_anas, "offer")), "offer");
        QCOMPARE(open(m_anas, seal(m_bens, "answer")), "answer");
        // All of Ben's state but the KEM's secret, which stands before the fields of fixed size.
        QByteArray stolen = stateOf(m_bens);
        const qsizetype secretsLastByte = stolen.size() - (4 + 4 + 1 + 4 + 4 + 8) - 1;
        stolen[secretsLastByte] = static_cast<char>(~stolen[secretsLastByte]);
        Channel thief = restored(stolen);
        const QByteArray healed = seal(m_anas, "healed");
        QCOMPARE(open(thief, healed), "refused");
        QCOMPARE(open(m_bens, healed), "healed");
    }

    void skippedKeysAndSpentChannelsGoADayAfterTheyAreFound() {
        const QByteArray withheld = seal(m_anas, "withheld");
        QCOMPARE(open(m_bens, seal(m_anas, "again")), "again");
        ChannelSet set;
        const ChannelId left = addTo(set);
        const ChannelId idle = addTo(set);
        set.add(restored(stateOf(m_bens)));
        set.noteLeft({left, 2});
        set.promote(left, 0);
        const auto opensAfter = [&](std::chrono::hours wait) {
            set.age(m_now + wait, 24h);
            set = *ChannelSet::decode(set.encode().view());
            Channel thief = restored(stateOf(*set.current()));
            return open(thief, withheld) == "withheld";
        };
        QVERIFY(opensAfter(0h) && opensAfter(23h) && set.find(left) != nullptr);
        QVERIFY(!opensAfter(24h) && set.find(left) == nullptr && set.find(idle) != nullptr);
        set.noteFailure(idle);
        set.age(m_now + 30h, 24h);
        set.age(m_now + 54h, 24h);
        QVERIFY(set.find(idle) == nullptr && set.find(m_bens.id()) == nullptr);
    }

    void lowOrderKeysAreRefused() {
        protocol::SignedPrekey oneTime = m_prekeys.oneTime;
        oneTime.keys.set(KeyType::X25519, crypto::X25519Public{});
        QVERIFY(anaInitiates(oneTime).is(ErrorCode::BadKey));
        Handshake handshake = *Handshake::parse(anaInitiates().handshake);
        handshake.ephemeralKey = {};
        QVERIFY(respond(m_crypto, m_ben.local(), m_ana.remote(), handshake, m_secrets).is(ErrorCode::BadKey));
    }

    void theHandshakeTravelsUntilItIsAnswered() {
        const QByteArray first = seal(m_anas, "1");
        QVERIFY(!ChannelEnvelope::parse(seal(m_anas, "2"))->header.handshake.isEmpty());
        QCOMPARE(open(m_bens, first), "1");
        QCOMPARE(open(m_anas, seal(m_bens, "3")), "3");
        QVERIFY(ChannelEnvelope::parse(seal(m_anas, "4"))->header.handshake.isEmpty());
    }

    void anyChangedByteIsRefusedAndChangesNothing() {
        const QByteArray envelope = seal(m_anas, "hello");
        const QByteArray before = stateOf(m_bens);
        for (qsizetype index = 0; index < envelope.size(); ++index) {
            QByteArray changed = envelope;
            changed[index] = static_cast<char>(changed[index] ^ 1);
            QCOMPARE(open(m_bens, changed), "refused");
            QCOMPARE(stateOf(m_bens), before);
        }
        QCOMPARE(open(m_bens, envelope), "hello");
        QCOMPARE(open(m_bens, envelope), "refused");
        QCOMPARE(open(m_anas, envelope), "refused");
    }

    void skipsUpToTheLimit() {
        std::vector<QByteArray> envelopes;
        for (std::uint32_t number = 0; number <= MaxSkip + 1; ++number)
            envelopes.push_back(seal(m_anas, "x"));
        QCOMPARE(open(m_bens, envelopes[MaxSkip + 1]), "refused");
        QCOMPARE(open(m_bens, envelopes[MaxSkip]), "x");
        QCOMPARE(open(m_bens, envelopes[MaxSkip - MaxSkippedKeys]), "x");
        QCOMPARE(open(m_bens, envelopes[MaxSkip - MaxSkippedKeys]), "refused");
        QCOMPARE(open(m_bens, envelopes[MaxSkip - MaxSkippedKeys - 1]), "refused");
    }

    void aStolenStateReadsNeitherThePastNorTheHealedFuture() {
        const QByteArray past = seal(m_anas, "past");
        QCOMPARE(open(m_bens, past), "past");
        Channel thief = restored(stateOf(m_bens));
        QCOMPARE(open(thief, past), "refused");
        const QByteArray exposed = seal(m_anas, "exposed");
        QCOMPARE(open(thief, exposed), "exposed");
        QCOMPARE(open(m_anas, seal(m_bens, "heals")), "heals");
        const QByteArray future = seal(m_anas, "future");
        QCOMPARE(open(thief, future), "refused");
        QCOMPARE(open(m_bens, future), "future");
    }

    void aRolledBackSenderRepeatsNoNonce() {
        seal(m_anas, "first");
        Channel copy = restored(stateOf(m_anas));
        const QByteArray one = seal(m_anas, "same");
        const QByteArray other = seal(copy, "same");
        QCOMPARE(ChannelEnvelope::parse(one)->header.number, ChannelEnvelope::parse(other)->header.number);
        QVERIFY(ChannelEnvelope::parse(one)->sealed.sliced(4, 12) !=
                ChannelEnvelope::parse(other)->sealed.sliced(4, 12));
    }

    void lengthShowsOnlyTheBucket() {
        const auto sizeFor = [&](qsizetype length) { return seal(m_anas, QByteArray(length, 'x')).size(); };
        QCOMPARE(sizeFor(1), sizeFor(256));
        QCOMPARE(sizeFor(257), sizeFor(1) + 256);
        QCOMPARE(sizeFor(4097), sizeFor(8192));
    }

    void survivesDropsShufflesAndRestarts() {
        QCOMPARE(open(m_bens, seal(m_anas, "start")), "start");
        QRandomGenerator random(1);
        const std::array sides{&m_anas, &m_bens};
        std::array<QList<std::pair<QByteArray, QByteArray>>, 2> underWay;
        for (int step = 0; step < 3000; ++step) {
            const int side = random.bounded(2);
            m_now += 1min;
            *sides[side] = restored(stateOf(*sides[side]));
            if (underWay[side].isEmpty() || random.bounded(5) < 2) {
                underWay[1 - side].append(
                    {seal(*sides[side], QByteArray::number(step)), QByteArray::number(step)});
                continue;
            }
            const auto [envelope, text] = underWay[side].takeAt(random.bounded(underWay[side].size()));
            if (random.bounded(10) > 0)
                QCOMPARE(open(*sides[side], envelope), text);
        }
    }

    void aSetReplacesABrokenChannelOnce() {
        ChannelSet set;
        const ChannelId broken = addTo(set);
        QVERIFY(set.noteFailure(broken));
        QVERIFY(set.current() == nullptr);
        const ChannelId fresh = addTo(set);
        set = *ChannelSet::decode(set.encode().view());
        QVERIFY(!set.noteFailure(broken));
        set.promote(broken);
        QCOMPARE(set.current()->id(), fresh);

        for (int failure = 0; failure < 2 * MaxBrokenChannels; ++failure)
            set.noteFailure(m_crypto.randomId<ChannelId>());
        QVERIFY(set.current() == nullptr);
        for (int channel = 0; channel < MaxChannels; ++channel)
            addTo(set);
        QVERIFY(set.find(fresh) == nullptr);
    }
};

QTEST_APPLESS_MAIN(ChannelTest)
#include "channel_test.moc"
