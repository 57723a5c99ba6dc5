#include "client/core/api/backups.h"
#include "client/core/api/connectivity.h"
#include "client/core/api/contacts.h"
#include "client/core/api/conversations.h"
#include "client/core/api/devices.h"
#include "client/core/api/directory.h"
#include "client/core/api/files.h"
#include "client/core/api/groups.h"
#include "client/core/api/team.h"
#include "client/core/api/wording.h"
#include "client/core/enrol/link_notes.h"
#include "client/core/model/changes.h"
#include "client/core/model/limits.h"
#include "client/core/model/log_view.h"
#include "client/e2ee/group_excerpts.h"
#include "common/protocol/file_requests.h"
#include "common/protocol/json.h"
#include "common/protocol/link_requests.h"
#include "tests/simulation/world/with_dishonest_server.h"

#include <QSignalSpy>
#include <QTest>

using namespace sotto;
using namespace sotto::simulation;
using protocol::DeviceAddress;
using protocol::EnvelopeHeader;

/// The rows of the threat model's table of what a server can do. All that users write here has the word
/// "secret" in it.
class DishonestServerTest : public WithDishonestServer {
    Q_OBJECT

    const QStringList m_secret{u"a secret"_s};

    static QString desk() { return Beginning::usual().desk; }

    bool say(const char* author, const QString& to) {
        return the(author)->conversations().send(to, m_secret) && m_world->settle();
    }

    bool lookUp(const char* asker, const QString& name) {
        the(asker)->directory().lookUp(name, [](const auto& /*found*/) {});
        return m_world->settle();
    }

    e2ee::Message made(e2ee::MessageBody body, qint64 lamport = 0) {
        return {m_world->scene.crypto.randomId<e2ee::MessageId>(), lamport, 1ms, std::move(body)};
    }

    void serveAs(const QString& name, const QByteArray& list) {
        m_server->alterReply = [=](const QJsonObject&, QJsonObject& reply) {
            if (reply["name"_L1] == name && reply.contains("device_list"_L1))
                reply["device_list"_L1] = protocol::toBase64(list);
        };
    }

    /// For when someone is to stay offline.
    void pass() { m_world->scene.runFor(1min); }

    /// The lie that this device has caught, if any.
    std::optional<ErrorCode> alarmOf(const char* label) {
        const auto& cause = the(label)->connectivity().status().cause;
        return cause && core::isLie(cause->code) && !the(label).isOnline() ? std::optional(cause->code)
                                                                           : std::nullopt;
    }

    DeviceAddress unlinkBensSecond() {
        const DeviceAddress unlinked = m_server->addressOf(the("ben2"));
        the("ben1")->devices().unlink(unlinked.device, [](const Result<>&) {});
        pass();
        return unlinked;
    }

    /// Ana's, with Ben and Cy.
    bool foundTeam() {
        const auto done = [](const Result<>&) {};
        the("ana1")->team().found(u"Gazette"_s, done);
        for (const char* label : {"ben1", "cy1"}) {
            const QString number = *the(label)->contacts().safetyNumber(u"ana"_s);
            if (!m_world->settle() || !the(label)->contacts().verify(u"ana"_s, number))
                return false;
            the("ana1")->team().vouch(the(label).user(), number, done);
        }
        return m_world->settle() && the("ben1")->team().info()->members.size() == 3;
    }

    qsizetype envelopesFor(const DeviceAddress& to) const {
        return std::ranges::count(m_server->envelopes, to, [](const QByteArray& envelope) {
            return EnvelopeHeader::parse(envelope)->to;
        });
    }

    /// Every row and every member that any device shows.
    QStringList allThatShows() {
        QStringList shown;
        for (const Computer* computer : m_world->present()) {
            for (const core::Chat& chat : QList(*(*computer)->conversations().chats())) {
                for (const core::Entry& entry : computer->timeline(chat.contact.name))
                    shown << computer->label + entry.id + entry.text;
                for (const core::Member& member : chat.group ? chat.group->members : QList<core::Member>())
                    shown << computer->label + member.name;
            }
        }
        return shown;
    }

private Q_SLOTS:
    /// Whatever it did, it has read nothing.
    void cleanup() {
        const auto tearDown = qScopeGuard([this] { WithDishonestServer::cleanup(); });
        QVERIFY(m_server->transcript.contains("\"login\""));
        const QByteArray seen = m_world->server.disk.image().values().join() + m_server->transcript;
        QVERIFY(!seen.contains("secret") && !seen.contains("Desk"));
        for (const e2ee::Message& message : m_server->overheard)
            QVERIFY(std::holds_alternative<e2ee::ReceiptBody>(message.body) ||
                    std::holds_alternative<e2ee::MovedBody>(message.body) ||
                    std::holds_alternative<e2ee::GroupQuestionBody>(message.body));
        QCOMPARE(m_world->scene.watch.reusedNonces, 0);
    }

    void aFalseKeyThatIsNotInTheLogIsCaughtAtOnceAndStopsAllSending() {
        serveAs(u"ana"_s, m_server->impostor.devices.encoded);
        the("dan1")->directory().lookUp(u"ana"_s, [](const auto& /*found*/) {});
        pass();
        QCOMPARE(alarmOf("dan1"), ErrorCode::LogFalseKey);
        QVERIFY(the("dan1")->contacts().find(u"ana"_s).is(ErrorCode::UnknownUser));

        m_server->alterReply = nullptr;
        QVERIFY(the("dan1")->conversations().send(u"cy"_s, m_secret));
        the("dan1").kill(1s);
        pass();
        QCOMPARE(alarmOf("dan1"), ErrorCode::LogFalseKey);
        QVERIFY(the("cy1").texts(u"dan"_s).isEmpty() && the("dan1")->connectivity().forgiveLie());
        the("dan1")->connectivity().retryNow();
        QVERIFY(m_world->settle());
        QCOMPARE(the("cy1").texts(u"dan"_s), m_secret);
    }

    void aFalseKeyInTheLogIsCaughtByTheNamesOwner() {
        const Impostor& eve = m_server->impostor;
        m_server->tamper([&](server::Store& store) {
            store.log(m_world->scene.crypto).addDevices(u"ana"_s, eve.address.account, eve.devices.encoded);
        });
        the("ana2").kill(1s);
        pass();
        QCOMPARE(alarmOf("ana2"), ErrorCode::LogFalseKey);
    }

    void aFalseKeyInALogOfItsOwnIsCaughtByTheFirstMessage() {
        m_server->fork(the("dan1"), [this](server::Store& store) {
            m_server->enter(store, u"ana"_s, m_server->impostor.devices);
        });
        QVERIFY(lookUp("dan1", u"ana"_s) && the("dan1")->contacts().find(u"ana"_s));
        unlinkBensSecond();
        QVERIFY(lookUp("cy1", u"ben"_s) && the("cy1")->conversations().send(u"dan"_s, m_secret));
        pass();
        QCOMPARE(alarmOf("dan1"), ErrorCode::LogForked);
    }

    void aSwappedKeyWarnsStopsSendingAndGetsNothingOld() {
        QVERIFY(say("dan1", u"cy"_s));
        m_server->fork(the("dan1"), [this](server::Store& store) {
            m_server->enter(store, u"cy"_s, m_server->impostor.devices);
        });
        QVERIFY(lookUp("dan1", u"cy"_s));
        QCOMPARE(the("dan1").timeline(u"cy"_s).last().kind, core::EntryKind::KeyChanged);
        QVERIFY(the("dan1")->conversations().send(u"cy"_s, m_secret).is(ErrorCode::KeyChanged));
        QVERIFY(the("dan1")->contacts().trust(u"cy"_s) && m_world->settle());
        QVERIFY(the("dan1")->conversations().send(u"cy"_s, m_secret).is(ErrorCode::NotAContact));
        QCOMPARE(envelopesFor(m_server->impostor.address), 0);
    }

    void anUnlinkingBehindALogThatStandsStillIsCaughtByTheFirstMessage() {
        m_server->fork(the("cy1"), [](server::Store& /*store*/) {});
        const DeviceAddress unlinked = unlinkBensSecond();
        const qsizetype sent = envelopesFor(unlinked);
        QVERIFY(lookUp("ben1", u"cy"_s) && the("ben1")->conversations().send(u"cy"_s, m_secret));
        pass();
        QCOMPARE(alarmOf("cy1"), ErrorCode::LogForked);
        QVERIFY(the("cy1")->conversations().send(u"ben"_s, m_secret));
        pass();
        QCOMPARE(envelopesFor(unlinked), sent);
    }

    void anOldEntryWithItsOldProofIsCaughtAtOnce() {
        QJsonObject old;
        m_server->alterReply = [&](const QJsonObject& request, QJsonObject& reply) {
            if (request["op"_L1] == protocol::op::Info && request["name"_L1] == "ben"_L1)
                reply = old = old.isEmpty() ? reply : old;
        };
        QVERIFY(lookUp("cy1", u"ben"_s));
        unlinkBensSecond();
        QVERIFY(lookUp("cy1", u"ana"_s));
        the("cy1")->directory().lookUp(u"ben"_s, [](const auto& /*found*/) {});
        pass();
        QCOMPARE(alarmOf("cy1"), ErrorCode::LogFalseKey);
    }

    void anUnlinkingThatTheLogTakesBackHoldsUpWhatWouldReachThatDevice() {
        const protocol::DeviceList old = m_server->devicesOf(u"ben"_s);
        the("cy1").kill(3min);
        const DeviceAddress unlinked = unlinkBensSecond();
        QVERIFY(the("ben1")->conversations().send(u"cy"_s, m_secret));
        pass();
        the("ben1").kill(1h);
        m_server->tamper([&](server::Store& store) {
            store.log(m_world->scene.crypto).addDevices(u"ben"_s, unlinked.account, old.encoded);
        });
        serveAs(u"ben"_s, old.encoded);
        const qsizetype sent = envelopesFor(unlinked);
        m_world->scene.runFor(2min);
        QVERIFY(the("cy1")->conversations().send(u"ben"_s, m_secret));
        pass();
        QCOMPARE(the("cy1")->connectivity().holdUp(u"ben"_s).value().code, ErrorCode::DevicesWithheld);
        QCOMPARE(envelopesFor(unlinked), sent);
    }

    void anUnlinkingThatIsNeverLoggedIsCaughtByItsPrimary() {
        m_server->fork(the("ben1"), [](server::Store& /*store*/) {});
        unlinkBensSecond();
        the("ben1").kill(1s);
        pass();
        QCOMPARE(alarmOf("ben1"), ErrorCode::LogHidesDevices);
    }

    void aHiddenRemovalIsCaughtAtOnce_data() {
        QTest::addColumn<bool>("callsGuest");
        QTest::newRow("withheld") << false;
        QTest::newRow("called a guest") << true;
    }

    void aHiddenRemovalIsCaughtAtOnce() {
        QFETCH(const bool, callsGuest);
        QVERIFY(foundTeam());
        int hidden = 0;
        const auto lie = [&](const QJsonObject& request, QJsonObject& reply) {
            if (request["op"_L1] == protocol::op::Team && !reply["records"_L1].toArray().isEmpty() &&
                ++hidden > 0)
                reply = callsGuest ? QJsonObject{{u"guest"_s, true}}
                                   : QJsonObject{{u"after"_s, reply["after"_L1]}};
        };

        the("ben1").kill(90s);
        the("ana1")->team().remove(u"cy"_s, [](const Result<>&) {});
        pass();
        m_server->alterReply = lie;
        pass();
        QVERIFY(hidden > 0);
        QCOMPARE(alarmOf("ben1"), ErrorCode::LogHidesTeam);
    }

    /// One tree of entries goes on for all, so only the team's digest can give it away.
    void aRemovalThatOtherRecordsStandInForIsCaught() {
        QVERIFY(foundTeam());
        const crypto::Provider& crypto = m_world->scene.crypto;
        QByteArrayList records;
        m_server->tamper([&](server::Store& store) { records = store.team().after(0, 1 << 20); });
        records += QByteArrayList{"padding", "more padding"};
        the("ben1").kill(90s);
        the("ana1")->team().remove(u"cy"_s, [](const Result<>&) {});
        pass();
        QVERIFY(the("ana1")->conversations().send(u"ben"_s, m_secret));
        m_world->scene.runFor(5s);

        QJsonArray shown;
        crypto::Digest digest;
        for (const QByteArray& record : std::as_const(records)) {
            digest = protocol::teamDigest(crypto, digest, record);
            shown.append(protocol::toBase64(record));
        }
        std::optional<crypto::CertificateAuthority> authority;
        m_server->fork(the("ben1"), [&](server::Store& store) {
            store.log(crypto).addTeamRecord("a later leaf");
            authority.emplace(*store.settings().authority());
        });
        m_server->alterReply = [&](const QJsonObject& request, QJsonObject& reply) {
            if (request["op"_L1] == protocol::op::Team)
                reply = {{u"after"_s, 0}, {u"records"_s, shown}};
            if (auto proof = protocol::EntryProof::parse(protocol::fromBase64(reply["proof"_L1]))) {
                protocol::LogHead head = protocol::LogHead::parse(proof->head).value();
                head.team = digest;
                proof->head = head.sign(*authority);
                reply["proof"_L1] = protocol::toBase64(proof->encode());
            }
        };
        pass();
        QCOMPARE(alarmOf("ben1"), ErrorCode::LogHidesTeam);
    }

    void aNewDeviceOfAColleagueCannotBeCalledAGuests() {
        QVERIFY(foundTeam());
        const Computer& linked = m_world->link(the("cy1"));
        m_server->alterReply = [&](const QJsonObject& request, QJsonObject& reply) {
            if (request["op"_L1] == protocol::op::Team && !linked.isGone)
                reply = {{u"guest"_s, true}};
        };
        pass();
        QCOMPARE(alarmOf("cy2"), ErrorCode::LogHidesTeam);
    }

    void aLinkThatTheServerHasSeenLeadsIntoNoOtherAccount() {
        std::optional<core::LinkNotes> notes;
        connect(&the("cy1")->devices(), &core::Devices::linkReady, this, [&](const QString& link) {
            notes.emplace(m_world->scene.crypto,
                          protocol::InviteLink::parse(link, protocol::InviteLink::Kind::Device)->token);
        });
        bool isGrantAwaited = false;
        m_server->alterReply = [&](const QJsonObject& request, QJsonObject& reply) {
            if (request["op"_L1] != protocol::op::LinkGet)
                return;
            isGrantAwaited |= request["step"_L1] == static_cast<int>(core::LinkStep::Grant);
            if (const auto seed = notes->open(core::LinkStep::Seed, protocol::fromBase64(reply["note"_L1]))) {
                Writer forged;
                forged.raw(seed->view().first(core::LinkSeed::Size))
                    .raw(m_server->impostor.address.account)
                    .flag(false);
                reply["note"_L1] = protocol::toBase64(notes->seal(core::LinkStep::Seed, forged.take()));
            }
        };
        const Computer& linked = m_world->link(the("cy1"));
        m_world->scene.runFor(2min);
        QVERIFY(linked.isGone && !isGrantAwaited);
        QCOMPARE(
            m_world->scene.tally.value("fails to enrol: "_L1 + core::describe({ErrorCode::BadSignature, {}})),
            1);
    }

    void noMemberRaisesTheAlarmWithAnInventedHead() {
        const crypto::Provider& crypto = m_world->scene.crypto;
        QByteArray invented = protocol::LogHead{7, {99, {}}}.sign(crypto::CertificateAuthority::create());
        // Every CA here has the same key.
        invented[10] = 1;
        m_server->impostor.logNote =
            Writer()
                .raw(core::LogNote::prefixOf(crypto.sha256({m_world->exchange.authority})))
                .u32(1)
                .raw(invented)
                .take();
        m_server->forge(m_server->impostor.address, the("cy1"), made(e2ee::ReminderBody{}));
        QVERIFY(m_world->settle() && !m_server->overheard.empty());
        QVERIFY(the("cy1")->connectivity().notices()->isEmpty());
        QCOMPARE(the("cy1")->connectivity().log().epoch, 0);
    }

    void aSwappedSignedPrekeyIsReportedAndNotUsed() {
        const DeviceAddress ana = m_server->addressOf(the("ana1"));
        m_server->alterReply = [&](const QJsonObject& request, QJsonObject& reply) {
            if (request["op"_L1] == protocol::op::FetchPrekeys && request["device"_L1] == "1"_L1)
                reply["signed_prekey"_L1] = protocol::toBase64(m_server->impostor.prekeyFor(ana));
        };
        const QSignalSpy problems(&the("dan1")->changes(), &core::Changes::problem);
        QVERIFY(lookUp("dan1", u"ana"_s) && the("dan1")->contacts().request(u"ana"_s, m_secret.first()));
        m_world->scene.runFor(1min);
        QCOMPARE(problems.value(0).value(0).value<Error>().code, ErrorCode::BadSignature);
        QVERIFY(the("ana1").timeline(u"dan"_s).isEmpty());
        QCOMPARE(the("dan1").timeline(u"ana"_s).last().delivery, core::DeliveryState::Delivered);

        m_server->alterReply = nullptr;
        QVERIFY(m_world->settle());
        QCOMPARE(the("ana1").timeline(u"dan"_s).value(0).text, m_secret.first());
    }

    void aSwappedOneTimePrekeyCostsOnlyAWait() {
        int swaps = 0;
        m_server->alterReply = [&](const QJsonObject&, QJsonObject& reply) {
            if (reply.contains("signed_prekey"_L1) && swaps++ < 2)
                reply["one_time"_L1] = protocol::toBase64(m_world->scene.crypto.generateX25519().publicKey);
        };
        QVERIFY(lookUp("dan1", u"ana"_s) && the("dan1")->contacts().request(u"ana"_s, m_secret.first()));
        QVERIFY(m_world->settle() && swaps > 2);
        for (const char* label : {"ana1", "ana2"})
            QCOMPARE(the(label).timeline(u"dan"_s).value(0).text, m_secret.first());
    }

    void withoutAOneTimePrekeyTheAgreementStillHasMlKem() {
        m_server->alterReply = [](const QJsonObject&, QJsonObject& reply) {
            if (reply.contains("signed_prekey"_L1))
                reply.remove("one_time"_L1);
        };
        QVERIFY(lookUp("dan1", u"ana"_s) && the("dan1")->contacts().request(u"ana"_s, m_secret.first()) &&
                m_world->settle());
        QCOMPARE(the("ana1").timeline(u"dan"_s).value(0).text, m_secret.first());
        int handshakes = 0;
        for (const QByteArray& bytes : std::as_const(m_server->envelopes)) {
            if (const auto handshake =
                    e2ee::Handshake::parse(e2ee::ChannelEnvelope::parse(bytes).value().header.handshake)) {
                QVERIFY(!handshake->oneTimePrekey &&
                        handshake->kemCiphertext.size() == crypto::KemCiphertextSize);
                ++handshakes;
            }
        }
        QVERIFY(handshakes > 0);
    }

    void claimingToSpeakOnlyProtocol1GetsNothing() {
        m_server->alterReply = [](const QJsonObject& request, QJsonObject& reply) {
            if (request["op"_L1] == protocol::op::Hello)
                reply["version"_L1] = 1;
        };
        the("ana1").kill(1s);
        m_world->scene.runFor(10s);
        const qsizetype sent = m_server->envelopes.size();
        QVERIFY(the("ana1")->conversations().send(u"ben"_s, m_secret));
        m_world->scene.runFor(1min);
        QCOMPARE(the("ana1")->connectivity().status().cause.value().code, ErrorCode::ServerOutdated);
        QCOMPARE(m_server->envelopes.size(), sent);
        m_server->alterReply = nullptr;
        QVERIFY(m_world->settle());
        QCOMPARE(the("ben1").texts(u"ana"_s), m_secret);
    }

    void damagedEnvelopesHaveNothingConfirmedSentAgain() {
        // Long, so that the server can tell their envelopes.
        for (int text = 0; text < 5; ++text)
            QVERIFY(the("dan1")->conversations().send(u"cy"_s, {u"secret"_s.repeated(2000)}) &&
                    m_world->settle());
        const auto isLong = [](const QByteArray& envelope) { return envelope.size() > 10'000; };
        const QByteArray real = *std::ranges::find_if(m_server->envelopes, isLong);
        for (const std::uint64_t position : {std::uint64_t{0}, std::uint64_t{1} << 40}) {
            e2ee::ChannelEnvelope damaged = e2ee::ChannelEnvelope::parse(real).value();
            damaged.addresses.id = m_world->scene.crypto.randomId<protocol::EnvelopeId>();
            damaged.header.position = position;
            Writer writer;
            damaged.addresses.writeTo(writer);
            damaged.header.writeTo(writer);
            m_server->deliver(the("cy1"), writer.raw(damaged.sealed).take());
        }
        // One that cannot be parsed, under the id of that channel.
        EnvelopeHeader header = EnvelopeHeader::parse(real).value();
        header.id = {e2ee::ChannelEnvelope::parse(real).value().header.channel.bytes};
        Writer unparsable;
        header.writeTo(unparsable);
        m_server->deliver(the("cy1"), unparsable.raw("noise").take());
        const qsizetype sent = m_server->envelopes.size();
        QVERIFY(m_world->settle() && m_server->envelopes.size() > sent);
        QCOMPARE(std::ranges::count_if(m_server->envelopes, isLong), 5);
        QCOMPARE(the("cy1").texts(u"dan"_s).size(), 5);
    }

    void anAddedDeviceIsNeitherWrittenToNorRead() {
        const protocol::DeviceList real = m_server->devicesOf(u"ben"_s);
        protocol::DeviceList longer = real.successor(m_world->scene.crypto);
        longer.devices.push_back(m_server->impostor.devices.devices.front());
        longer.devices.back().id = longer.nextDeviceId++;
        longer.sign(*m_server->impostor.key);
        // The list names Ben's identity key, as the real one does.
        const QByteArray forged =
            QByteArray(longer.encoded)
                .replace(longer.encoded.indexOf(longer.firstKey), real.firstKey.size(), real.firstKey);
        QCOMPARE(protocol::DeviceList::parse(forged)->firstKey, real.firstKey);
        const DeviceAddress added{real.account(m_world->scene.crypto), longer.devices.back().id};

        m_server->fork(the("cy1"), [&](server::Store& store) {
            const protocol::DeviceList list = *protocol::DeviceList::parse(forged);
            auto keyed = server::KeyedDeviceList::from(m_world->scene.crypto, list);
            keyed.keys.back() = {};
            store.accounts().replaceDevices(store.accounts().find(added.account).value(), keyed);
            store.log(m_world->scene.crypto).addDevices(u"ben"_s, added.account, forged);
        });
        Result<core::Contact> found = ErrorCode::Unreachable;
        the("cy1")->directory().lookUp(u"ben"_s, [&](const auto& outcome) { found = outcome; });
        m_server->forge(added, the("cy1"), made(e2ee::TextBody{u"forged"_s}, 9));
        pass();
        QVERIFY(found.is(ErrorCode::BadSignature) && the("cy1")->conversations().send(u"ben"_s, m_secret));
        pass();
        QCOMPARE(envelopesFor(added), 0);
        QCOMPARE(the("cy1").texts(u"ben"_s), m_secret);
    }

    void anOldDeviceListBringsNoDeviceBack() {
        const QByteArray old = m_server->devicesOf(u"ben"_s).encoded;
        const DeviceAddress unlinked = unlinkBensSecond();
        QVERIFY(lookUp("ana1", u"ben"_s));
        m_server->announce(the("ana1"), u"ben"_s, old);
        pass();
        QVERIFY(alarmOf("ana1") && the("ana1")->connectivity().forgiveLie());
        the("ana1")->connectivity().retryNow();
        QVERIFY(say("ana1", u"ben"_s));
        QCOMPARE(the("ben1").texts(u"ana"_s), m_secret);
        QCOMPARE(envelopesFor(unlinked), 0);
    }

    void replayedAndRedirectedEnvelopesShowNowhere() {
        QVERIFY(say("ana1", u"ben"_s) && say("cy1", desk()) && say("dan1", u"cy"_s));
        const QStringList before = allThatShows();
        const QList<QByteArray> envelopes = m_server->envelopes;
        for (const Computer* victim : m_world->present()) {
            const DeviceAddress to = m_server->addressOf(*victim);
            for (const QByteArray& envelope : envelopes) {
                const EnvelopeHeader real = *EnvelopeHeader::parse(envelope);
                const auto freshId = m_world->scene.crypto.randomId<protocol::EnvelopeId>();
                for (const EnvelopeHeader& header :
                     {real, {real.id, real.from, to}, {freshId, real.from, to}, {freshId, real.to, to}}) {
                    Writer writer;
                    header.writeTo(writer);
                    m_server->deliver(*victim, writer.take() + envelope.sliced(EnvelopeHeader::Size));
                }
            }
        }
        QVERIFY(m_world->settle());
        QCOMPARE(allThatShows(), before);
        QVERIFY(say("ben2", u"ana"_s));
        QCOMPARE(the("ana1").texts(u"ben"_s), m_secret + m_secret);
    }

    void feigningARestoreShowsNothingThatWasBlocked() {
        QVERIFY(the("cy1")->contacts().block(u"dan"_s) && say("dan1", u"cy"_s));
        QVERIFY(the("cy1")->contacts().unblock(u"dan"_s));
        m_server->alterReply = [](const QJsonObject& request, QJsonObject& reply) {
            if (request["op"_L1] == protocol::op::Login)
                reply["went_back"_L1] = true;
        };
        const qsizetype sent = m_server->envelopes.size();
        the("dan1").kill(1s);
        QVERIFY(m_world->settle() && m_server->envelopes.size() > sent);
        QVERIFY(the("cy1").texts(u"dan"_s).isEmpty());
        QCOMPARE(the("dan1").timeline(u"cy"_s).last().delivery, core::DeliveryState::Sent);
    }

    void forgedRequestsToResendGetNothingAndShowNothing() {
        QVERIFY(say("ana1", u"ben"_s));
        const QStringList before = allThatShows();
        const QList<QByteArray> envelopes = m_server->envelopes.first(3);
        for (const DeviceAddress& from : {m_server->addressOf(the("ben1")), m_server->impostor.address}) {
            for (const QByteArray& envelope : envelopes) {
                const e2ee::ChannelId channel = e2ee::ChannelEnvelope::parse(envelope)->header.channel;
                m_server->forge(from, the("ana1"), made(e2ee::ResendBody{channel, 0, 1000, true}));
            }
            m_server->forge(from, the("ana1"), made(e2ee::LostBody{{{made({}).id, 5, {}}}}));
        }
        QVERIFY(m_world->settle());
        QVERIFY2(!m_server->overheard.empty(), "The impostor's own channel works, and brings it receipts.");
        QCOMPARE(allThatShows(), before);
    }

    void aStrangerCannotFillAProfileWithMadeUpPeople() {
        const crypto::Provider& crypto = m_world->scene.crypto;
        const Impostor& eve = m_server->impostor;
        constexpr int MadeUp = 400;
        std::array<e2ee::GroupLog, 8> logs;
        const auto tell = [&](e2ee::GroupLog& log, e2ee::GroupChange change) {
            change.author = eve.address;
            change.lamport = 1;
            log.place(change);
            change.sign(crypto, eve.devices, *eve.key);
            const e2ee::GroupId id = log.add(std::move(change)).groupId();
            m_server->forge(eve.address, the("cy1"),
                            made(e2ee::GroupChangesBody{id, itemsOf(log, changesForMember(log, {}))}));
            m_world->scene.runFor(1s);
            return id.toHex();
        };
        for (e2ee::GroupLog& log : logs) {
            e2ee::GroupChange creation{
                e2ee::GroupChange::Kind::Create,
                {{eve.address.account, u"eve"_s}, {m_server->addressOf(the("cy1")).account, u"cy"_s}},
                u"Crowd"_s};
            for (int number = 0; number < MadeUp; ++number)
                creation.people.push_back(
                    {crypto.randomId<protocol::AccountId>(), u"nobody%1"_s.arg(number)});
            tell(log, std::move(creation));
        }
        QCOMPARE(std::ranges::count(*the("cy1")->groups().list(), u"Crowd"_s, &core::Group::title),
                 core::MaxStrangersListed / MadeUp);

        // Whoever joins all the same must not write to someone who is out.
        const e2ee::GroupPerson out = logs.front().state().roster().seats.back().person;
        const QString id = tell(logs.front(), {e2ee::GroupChange::Kind::Remove, {out}});
        QCOMPARE(the("cy1")->groups().accept(id)->members.size(), MadeUp + 1);
    }

    void forgedChangesOfAGroupChangeNothing() {
        const QStringList before = allThatShows();
        const Impostor& eve = m_server->impostor;
        const DeviceAddress ana = m_server->addressOf(the("ana1"));
        // Even a server that has learnt the group's id, which is also that of its first change.
        const e2ee::GroupId group = *e2ee::GroupId::fromHex(desk());
        for (const auto& [author, devices] : {std::pair(ana, m_server->devicesOf(u"ana"_s)),
                                              {ana, eve.devices},
                                              {eve.address, eve.devices}}) {
            e2ee::GroupChange change{e2ee::GroupChange::Kind::Add,
                                     {{eve.address.account, u"eve"_s}},
                                     {},
                                     group,
                                     {group},
                                     author,
                                     {1, e2ee::FirstStamp},
                                     e2ee::FirstStamp * 2};
            change.sign(m_world->scene.crypto, devices, *eve.key);
            for (const DeviceAddress& from : {ana, eve.address})
                m_server->forge(from, the("cy1"), made(e2ee::GroupChangesBody{group, {change.encoded}}));
        }
        e2ee::Message text = made(e2ee::TextBody{u"forged"_s}, 9);
        text.group = {group, {group}};
        m_server->forge(eve.address, the("cy1"), text);
        m_server->forge(eve.address, the("cy1"), made(e2ee::GroupQuestionBody{group}));
        QVERIFY(m_world->settle() && !m_server->overheard.empty());
        QCOMPARE(allThatShows(), before);
        QVERIFY(say("cy1", desk()));
        QCOMPARE(the("ana1").texts(desk()), m_secret);
    }

    void aMemberWhomTheServerFalselyCallsRemovedIsMarkedAndLosesNothing() {
        QVERIFY(say("ana1", desk()));
        m_server->callRemoved(u"cy"_s);
        QVERIFY(say("ana1", desk()) && say("ana1", desk()));
        QCOMPARE(the("ana1")->groups().find(desk())->gone.value(0).name, u"cy"_s);
        const QList<core::Entry> rows = the("ana1").timeline(desk());
        for (const core::Entry& row : rows.last(2))
            QCOMPARE(row.failedFor, QStringList{u"cy"_s});
        QCOMPARE(the("cy1").texts(desk()).size(), 1);

        m_server->callRemoved({});
        QVERIFY(lookUp("ana1", u"cy"_s));
        QCOMPARE(the("cy1").texts(desk()).size(), 3);
        QVERIFY(the("ana1").timeline(desk()).last().failedFor.isEmpty());
    }

    void siblingsDoNotReviveSomeoneForEachOther() {
        m_server->callRemoved(u"cy"_s);
        for (const char* label : {"ben1", "ben2"})
            QVERIFY(the(label)->conversations().send(desk(), m_secret));
        m_world->scene.runFor(5s);
        const qsizetype offered = envelopesFor(m_server->addressOf(the("cy1")));
        m_world->scene.runFor(5s);
        QCOMPARE(envelopesFor(m_server->addressOf(the("cy1"))), offered);
        for (const char* label : {"ben1", "ben2"})
            QCOMPARE(the(label)->groups().find(desk())->gone.size(), 1);
    }

    void callingTheUserRemovedOnlyDelaysTheirSiblingsCopies() {
        m_server->callRemoved(u"ben"_s);
        QVERIFY(the("ben1")->conversations().send(u"ben"_s, m_secret));
        pass();
        QVERIFY(the("ben2").texts(u"ben"_s).isEmpty());
        m_server->callRemoved({});
        m_world->scene.runFor(10min);
        QCOMPARE(the("ben2").texts(u"ben"_s), m_secret);
    }

    void callingAllColleaguesRemovedEndsNoRestoredDevicesWait() {
        QVERIFY(foundTeam());
        const auto group = the("cy1")->groups().create(u"Tips"_s, {u"ben"_s});
        const Disk shelf;
        QVERIFY(group && m_world->settle() &&
                the("cy1")->backups().write(shelf.path() + "/backup"_L1, Computer::passphrase()));
        for (const char* label : {"cy1", "ben1", "ben2"})
            the(label).throwAway();
        m_server->callRemoved(u"ben"_s);
        const Computer& cy = m_world->restore(u"cy"_s, shelf.path() + "/backup"_L1, {});
        pass();
        QCOMPARE(cy->groups().find(group->id)->gone.size(), 1);
        QVERIFY(cy->groups().find(group->id)->catchingUp);
    }

    void anAlteredFileIsReportedAndNotSaved_data() {
        QTest::addColumn<QString>("alteration");
        for (const char* alteration : {"flip", "repeat", "cut", "substitute"})
            QTest::newRow(alteration) << QString::fromLatin1(alteration);
    }

    void anAlteredFileIsReportedAndNotSaved() {
        QFETCH(const QString, alteration);
        const QByteArray content = "secret"_ba.repeated(30'000);
        const auto fetch = [this](const QString& message) {
            Result<QByteArray> fetched = ErrorCode::Unreachable;
            the("cy1")->files().fetch(message, [&](const Result<QByteArray>& outcome) { fetched = outcome; });
            return m_world->settle() ? fetched : ErrorCode::Unreachable;
        };
        the("cy1")->files().setFetching(core::Fetching::Off);
        QList<QByteArray> chunks;
        m_server->alterChunk = [&](const QByteArray& frame) { chunks.append(frame); };
        QVERIFY(the("dan1")->files().sendBytes(u"cy"_s, u"secret 1"_s, content) && m_world->settle());
        QCOMPARE(*fetch(the("cy1").timeline(u"dan"_s).last().id), content);
        QVERIFY(the("dan1")->files().sendBytes(u"cy"_s, u"secret 2"_s, content) && m_world->settle());
        const QString message = the("cy1").timeline(u"dan"_s).last().id;

        int index = 0;
        m_server->alterChunk = [&](QByteArray& frame) {
            if (alteration == "flip"_L1 && index == 1)
                mutableBytes(frame)[1000] ^= 1U;
            else if (alteration == "repeat"_L1 && index < 2)
                frame = index == 0 ? chunks[0] = frame : chunks[0];
            else if (alteration == "cut"_L1 && index == 2)
                frame.clear();
            else if (alteration == "substitute"_L1)
                frame = chunks[index];
            ++index;
        };
        const Disk folder;
        const QSignalSpy transfers(&the("cy1")->files(), &core::Files::transferChanged);
        QVERIFY(the("cy1")->files().save(message, folder.path()) && m_world->settle());
        QCOMPARE(transfers.last().first().value<core::Transfer>().cause.value().code, ErrorCode::FileDamaged);
        QVERIFY(folder.image().isEmpty());

        m_server->alterChunk = nullptr;
        QCOMPARE(*fetch(message), content);
    }
};

QTEST_GUILESS_MAIN(DishonestServerTest)
#include "dishonest_server_test.moc"
