#include "client/e2ee/channel_set.h"
#include "client/e2ee/limits.h"
#include "common/protocol/limits.h"

#include <QRandomGenerator>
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
    PrekeySecrets m_secrets{m_crypto.generateX25519(), m_crypto.generateRsa(protocol::RsaBits),
                            m_crypto.generateX25519()};
    Channel m_anas;
    Channel m_bens;

    Device makeDevice() const {
        Device device{
            {m_crypto.randomId<protocol::AccountId>(), 1}, m_crypto.generateX25519(), {1, {}, {}, {}}};
        device.record.keys.set(KeyType::RsaSigning, m_signing->publicDer())
            .set(KeyType::X25519, device.key.publicKey);
        return device;
    }

    Result<Agreement> anaInitiates(ByteView oneTime) const {
        protocol::SignedPrekey prekey{m_ben.address, protocol::SuiteX25519Rsa, {}};
        prekey.keys.set(KeyType::X25519, m_secrets.signedPrekey.publicKey);
        prekey.keys.set(KeyType::RsaTransport, m_secrets.transportKey->publicDer());
        return initiate(m_crypto, m_ana.local(), m_ben.remote(), prekey.sign(*m_signing), oneTime);
    }

    Agreement anaInitiates() const { return *anaInitiates(m_secrets.oneTimePrekey->publicKey); }

    Agreement benResponds(const Handshake& handshake, const Device& initiator) const {
        return *respond(m_crypto, m_ben.local(), initiator.remote(), handshake, m_secrets);
    }

    QByteArray seal(Channel& channel, const QByteArray& text) {
        return *channel.encryptMessage(
            m_cipher, {m_crypto.randomId<protocol::EnvelopeId>(), m_ana.address, m_ben.address}, text);
    }

    QByteArray open(Channel& channel, const QByteArray& bytes) {
        const auto envelope = ChannelEnvelope::parse(bytes);
        const auto json = envelope ? channel.decrypt(m_cipher, *envelope) : ErrorCode::Malformed;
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
        const Agreement anas = *anaInitiates({});
        auto oneTime = std::exchange(m_secrets.oneTimePrekey, std::nullopt);
        const Agreement bens = benResponds(*Handshake::parse(anas.handshake), m_ana);
        m_secrets.oneTimePrekey = std::move(oneTime);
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

    void lowOrderKeysAreRefused() {
        QVERIFY(anaInitiates(crypto::X25519Public{}).is(ErrorCode::BadKey));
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
