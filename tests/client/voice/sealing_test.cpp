#include "client/voice/call/key_exchange.h"
#include "common/protocol/voice_hop.h"
#include "profiling/speech/simulated_call.h"
#include "tests/client/voice/tones.h"
#include "tests/common/crypto/fixtures.h"

#include <QFile>
#include <QJsonArray>
#include <QJsonDocument>
#include <QRegularExpression>

namespace sotto::test {

using protocol::DatagramKind;
using protocol::DeviceAddress;
using protocol::Hop;
using protocol::SFrameHeader;
using voice::Signal;

/// Devices whose key exchanges and pipelines are real, and whose channels and server are the test.
class Circle {
public:
    struct Device {
        Device(Circle& circle, std::uint8_t number, int pitch)
            : address{{{number}}, 1}, voice(beeps(pitch)), pipeline(circle.m_crypto) {
            join(circle);
        }

        void join(Circle& circle) {
            keys.emplace(
                circle.m_crypto, circle.m_call, address,
                [this, &circle](const DeviceAddress& to, const Signal& signal) {
                    circle.mail.push_back({address, to, signal.toJson()});
                },
                [this](const auto& work) { work(pipeline); });
        }

        DeviceAddress address;
        Sound voice;
        voice::Pipeline pipeline;
        std::optional<voice::KeyExchange> keys;
    };

    struct Letter {
        DeviceAddress from;
        DeviceAddress to;
        QJsonObject signal;
    };

    explicit Circle(const crypto::Provider& crypto) : m_crypto(crypto) {
        for (Device* device : all) {
            setMembers(*device, all);
            setSeated(*device, all);
        }
    }

    static void setMembers(Device& device, const std::vector<Device*>& members) {
        std::map<protocol::AccountId, QString> names;
        for (const Device* member : members)
            names.emplace(member->address.account, u"someone"_s);
        device.keys->setMembers(names);
    }

    static void setSeated(Device& device, const std::vector<Device*>& seated) {
        std::vector<DeviceAddress> addresses(seated.size());
        std::ranges::transform(seated, addresses.begin(), &Device::address);
        device.keys->setSeated(addresses);
    }

    void broadcast(const Device& from, Signal::Type type) {
        for (const Device* to : all)
            mail.push_back({from.address, to->address, from.keys->signal(type).toJson()});
    }

    /// Delivers until nothing more is said, and new keys have had their time to be made and used.
    void settle() {
        do {
            for (; !mail.empty(); mail.pop_front()) {
                const Letter letter = mail.front();
                (*std::ranges::find(all, letter.to, &Device::address))
                    ->keys->take(letter.from, *Signal::fromJson(letter.signal));
                delivered.push_back(letter);
            }
        } while (QTest::qWaitFor([this] { return !mail.empty(); }, 250));
        speak(ana, 400ms);
    }

    /// The frames of `device` for that time. Everyone else's time passes too.
    QByteArrayList speak(Device& device, std::chrono::milliseconds time = 1s) {
        QByteArrayList frames;
        for (std::ptrdiff_t block = 0; block < time / voice::BlockTime; ++block) {
            for (Device* each : all) {
                const auto frame = each->pipeline.transmitter.push(bench::blockOf(each->voice, block), false);
                if (frame && each == &device)
                    frames.append(*frame);
            }
        }
        return frames;
    }

    /// How many of `frames` open under any of the keys that `device` was ever sent.
    int openable(const Device& device, const QByteArrayList& frames) const {
        QSet<QByteArray> opened;
        for (const Letter& letter : delivered) {
            auto signal = Signal::fromJson(letter.signal);
            if (letter.to != device.address || signal->type != Signal::Type::Key)
                continue;
            auto key = voice::VoiceKey{m_call.id, protocol::voiceSource(m_crypto, m_call.id, letter.from),
                                       signal->generation, std::move(signal->key)}
                           .expand(m_crypto);
            for (const QByteArray& frame : frames) {
                if (key.open(frame))
                    opened.insert(frame);
            }
        }
        return static_cast<int>(opened.size());
    }

private:
    const crypto::Provider& m_crypto;
    voice::CallRef m_call{1, {{7}}};

public:
    std::deque<Letter> mail;
    std::vector<Letter> delivered;
    Device ana{*this, 1, AnaHz};
    Device ben{*this, 2, BenHz};
    Device cy{*this, 3, CyHz};
    std::vector<Device*> all{&ana, &ben, &cy};
};

class SealingTest : public QObject {
    Q_OBJECT

    crypto::Provider m_crypto = *crypto::Provider::create();

    e2ee::SFrameKey sframeKey(std::uint64_t id = 300, ByteView metadata = "call") const {
        return {m_crypto, id, "the base key", metadata};
    }

    static void greetAll(Circle& circle) {
        for (const Circle::Device* device : circle.all)
            circle.broadcast(*device, Signal::Type::Hello);
        circle.settle();
    }

private Q_SLOTS:
    void aChangedFrameDoesNotOpenAndSpoilsNothing() {
        const QByteArray frame = *sframeKey().seal(1000, "sound");
        auto key = sframeKey();
        for (qsizetype bit = 0; bit < frame.size() * 8; ++bit)
            QVERIFY(!key.open(crypto::withBitFlipped(frame, bit)));
        for (qsizetype size = 0; size < frame.size(); ++size)
            QVERIFY(!key.open(frame.first(size)));
        QVERIFY(!sframeKey(301).open(frame));
        QVERIFY(!sframeKey(300, "another call").open(frame));
        QCOMPARE(key.open(frame), "sound"_ba);
    }

    void aCounterSealsOnceAndOpensOnce() {
        auto sealer = sframeKey();
        QByteArrayList frames;
        for (std::uint64_t counter = 0; counter <= protocol::ReplayWindow::Size; ++counter)
            frames.append(*sealer.seal(counter, "sound"));
        QVERIFY(!sealer.seal(protocol::ReplayWindow::Size, "other sound"));

        auto opener = sframeKey();
        QVERIFY(opener.open(frames[5]) && opener.open(frames.last()));
        QVERIFY(!opener.open(frames[5]) && !opener.open(frames.last()));
        QVERIFY2(opener.open(frames[1]), "the oldest in the window");
        QVERIFY2(!opener.open(frames[0]), "the newest outside it");
    }

    void aDatagramOpensOnceAndOnlyAtTheOtherEnd() {
        protocol::SeatGrant grant{77, {}};
        m_crypto.random(grant.key.writable());
        Hop client(m_crypto, *protocol::SeatGrant::fromJson(grant.toJson()), Hop::End::Client);
        Hop server(m_crypto, grant, Hop::End::Server);
        const QByteArray longest(protocol::MaxVideoMessageSize, 'v');
        const QByteArray datagram = client.seal(DatagramKind::Frame, longest).toByteArray();
        QCOMPARE(Hop::ticketOf(datagram), 77U);
        QVERIFY(!datagram.contains("vvvv"));
        QVERIFY(!client.open(datagram));
        for (qsizetype bit = 0; bit < datagram.size() * 8; ++bit)
            QVERIFY(!server.open(crypto::withBitFlipped(datagram, bit)));
        QVERIFY(!server.open(datagram + 'x') && !server.open(datagram.first(Hop::Overhead - 1)));
        QCOMPARE(server.open(datagram).value().body, longest);
        QVERIFY(!server.open(datagram));
    }

    void malformedSignalsAreRefused() {
        const QJsonObject good = Signal{Signal::Type::Key, {5, {{1}}}, {{2}}, 65535}.toJson();
        QCOMPARE(Signal::fromJson(good).value().toJson(), good);
        for (const auto& [field, value] :
             std::initializer_list<std::pair<QString, QJsonValue>>{{u"type"_s, u"video"_s},
                                                                   {u"call"_s, u"12"_s},
                                                                   {u"stay"_s, 3},
                                                                   {u"generation"_s, 65536},
                                                                   {u"generation"_s, -1},
                                                                   {u"key"_s, u"AAAA"_s}}) {
            QJsonObject bad = good;
            bad[field] = value;
            QVERIFY2(!Signal::fromJson(bad), qPrintable(field));
        }
    }

    void whoeverHasGoneOpensNoLaterFrame_data() {
        QTest::addColumn<QString>("how");
        for (const char* how : {"bye", "removed from the group", "lost its seat", "unlinked"})
            QTest::newRow(how) << QString::fromUtf8(how);
    }

    void whoeverHasGoneOpensNoLaterFrame() {
        QFETCH(const QString, how);
        Circle circle(m_crypto);
        greetAll(circle);
        QCOMPARE(circle.openable(circle.cy, circle.speak(circle.ana)), 100);

        // In each case the other two witnesses go on saying that Cy is there.
        if (how == "bye"_L1)
            circle.ana.keys->take(circle.cy.address, circle.cy.keys->signal(Signal::Type::Bye));
        else if (how == "unlinked"_L1)
            circle.ana.keys->shutOut(circle.cy.address);
        else if (how == "lost its seat"_L1)
            Circle::setSeated(circle.ana, {&circle.ana, &circle.ben});
        else
            Circle::setMembers(circle.ana, {&circle.ana, &circle.ben});
        QByteArrayList later = circle.speak(circle.ana);
        if (how != "bye"_L1)
            circle.broadcast(circle.cy, Signal::Type::Hello);
        circle.settle();
        later += circle.speak(circle.ana);
        QCOMPARE(circle.openable(circle.ben, later), 200);
        QCOMPARE(circle.openable(circle.cy, later), 0);
    }

    void aSeatAloneEarnsNoKeyAndANewcomerOpensNothingEarlier() {
        Circle circle(m_crypto);
        QVERIFY2(circle.speak(circle.ana).isEmpty(), "nothing is sent to nobody");
        circle.mail.push_back(
            {circle.ben.address, circle.ana.address, circle.ben.keys->signal(Signal::Type::Hello).toJson()});
        circle.settle();
        const QByteArrayList earlier = circle.speak(circle.ana);
        QCOMPARE(circle.openable(circle.ben, earlier), 100);

        circle.broadcast(circle.cy, Signal::Type::Hello);
        circle.settle();
        QCOMPARE(circle.openable(circle.cy, earlier), 0);
        QCOMPARE(circle.openable(circle.cy, circle.speak(circle.ana)), 100);
    }

    void aDeviceThatComesBackGetsNoKeyOfItsAbsence() {
        Circle circle(m_crypto);
        greetAll(circle);
        // Nobody sees it go.
        circle.cy.join(circle);
        circle.delivered.clear();
        const QByteArrayList meanwhile = circle.speak(circle.ana);
        Circle::setMembers(circle.cy, circle.all);
        Circle::setSeated(circle.cy, circle.all);
        circle.broadcast(circle.cy, Signal::Type::Hello);
        circle.settle();
        QCOMPARE(circle.openable(circle.cy, meanwhile), 0);
        QCOMPARE(circle.openable(circle.cy, circle.speak(circle.ana)), 100);
    }

    void aLostKeyIsAskedFor() {
        Circle circle(m_crypto);
        greetAll(circle);
        Circle::setSeated(circle.ana, {&circle.ana, &circle.ben});
        Circle::setSeated(circle.ben, {&circle.ana, &circle.ben});
        circle.mail.clear();
        voice::Mixer& ear = circle.ben.pipeline.mixer;
        const auto listen = [&] {
            for (const QByteArray& frame : circle.speak(circle.ana))
                ear.receive(frame);
            return circle.ben.keys->askForMissingKeys(ear.states());
        };
        QVERIFY(listen());
        circle.settle();
        QVERIFY(!listen());
    }
};

} // namespace sotto::test

QTEST_GUILESS_MAIN(sotto::test::SealingTest)
#include "sealing_test.moc"
