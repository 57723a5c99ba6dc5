#include "client/core/api/account_recovery.h"
#include "client/core/api/contacts.h"
#include "client/core/api/conversations.h"
#include "client/core/api/devices.h"
#include "client/core/api/groups.h"
#include "client/core/api/rooms.h"
#include "client/core/api/team.h"
#include "client/core/model/context.h"
#include "common/protocol/requests.h"
#include "server/routing/room_rules.h"
#include "tests/simulation/world/with_dishonest_server.h"

#include <QTest>

using namespace sotto;
using namespace sotto::simulation;
using protocol::RoomEntry;

/// Whoever has lost the right to read must not hold the key of the next post.
class RoomKeysTest : public WithDishonestServer {
    Q_OBJECT

    QString m_room;

    bool open(const QStringList& others, bool isOpen) {
        const auto room = the("ana1")->rooms().create({u"Sources"_s, others, isOpen});
        m_room = room ? room->id : QString();
        return room && m_world->settle();
    }

    /// Returns her recovery link.
    Result<QString> hireFay() {
        Computer& fay = m_world->hire(the("ana1"), u"fay"_s);
        const auto link = m_world->outcomeOf<QString>(
            [&](const auto& done) { fay->recovery().draftLink({}, false, done); });
        const auto active = m_world->outcomeOf([&](const auto& done) { fay->recovery().activateLink(done); });
        return active ? link : active.error();
    }

    protocol::RoomPage stored() {
        protocol::RoomPage page;
        m_server->tamper([&](server::Store& store) {
            store.rooms().readAfter(protocol::RoomId::fromHex(m_room).value(), 0, 1000, false, {}, page);
        });
        return protocol::RoomPage::fromJson(m_world->scene.crypto, page.toJson()).value();
    }

    bool isDismissal(const QJsonObject& request) {
        return request["op"_L1] == protocol::op::RoomAppend &&
               protocol::RoomPage::fromJson(m_world->scene.crypto, request)->entries.front().kind ==
                   RoomEntry::Kind::Dismiss;
    }

    crypto::Digest keyOfAPostBy(const char* label) {
        if (!the(label)->conversations().send(m_room, {u"text"_s}) || !m_world->settle() ||
            stored().entries.back().kind != RoomEntry::Kind::Post)
            QTest::qFail("The post was not stored.", __FILE__, __LINE__);
        return stored().entries.back().key;
    }

    std::unique_ptr<crypto::RsaPrivateKey> stolenKeyOf(const Computer& computer) {
        Disk copy;
        const auto profile = computer.copyProfileTo(copy);
        return *profile->read([&](store::Transaction<> tx) -> Result<std::unique_ptr<crypto::RsaPrivateKey>> {
            return core::Account::load(tx).signer(m_world->scene.crypto);
        });
    }

private Q_SLOTS:
    void init() {
        WithDishonestServer::init();
        QVERIFY(
            m_world->outcomeOf([this](const auto& done) { the("ana1")->team().found(u"Gazette"_s, done); }));
    }

    void aColleagueWhoseVoucherNeverHeardBackAsksForTheTeamsKey() {
        Computer& cy = the("cy1");
        const QString number = *cy->contacts().safetyNumber(u"ana"_s);
        QVERIFY(m_world->settle() && cy->contacts().verify(u"ana"_s, number));
        m_server->alterReply = [this](const QJsonObject& request, QJsonObject& /*reply*/) {
            if (request["op"_L1] == protocol::op::TeamPut)
                the("ana1").kill(1s);
        };
        the("ana1")->team().vouch(u"cy"_s, number, [](const Result<>&) {});
        QVERIFY(m_world->settle());
        QCOMPARE(std::ranges::count(
                     *cy->conversations().chats(), true,
                     [](const core::Chat& chat) { return chat.group && chat.group->title == "general"_L1; }),
                 1);
    }

    void anUnlinkedDeviceCannotChooseTheNextKey() {
        QVERIFY(open({u"ben"_s, u"cy"_s}, false));
        const crypto::Digest stolen = keyOfAPostBy("cy1");
        const auto signingKey = stolenKeyOf(the("ana2"));
        const protocol::DeviceAddress thief = m_server->addressOf(the("ana2"));
        const QByteArray oldList = m_server->devicesOf(u"ana"_s).encoded;
        QVERIFY(
            m_world->outcomeOf([&](const auto& done) { the("ana1")->devices().unlink(thief.device, done); }));

        const crypto::Provider& crypto = m_world->scene.crypto;
        const RoomEntry last = stored().entries.back();
        QVERIFY(last.kind == RoomEntry::Kind::Key);
        RoomEntry forged{.kind = RoomEntry::Kind::Key,
                         .room = last.room,
                         .author = thief,
                         .signer = crypto.sha256({oldList}),
                         .lamport = last.lamport + 1,
                         .key = stolen,
                         .parents = {last.id}};
        forged.finish(crypto);
        forged.sign(*signingKey);
        m_server->tamper([&](server::Store& store) {
            QVERIFY(server::appendToRoom(store, crypto,
                                         {{forged}, oldList, thief, last.place, store.team().size()}, 1 << 30,
                                         the("cy1").now()));
        });
        QVERIFY(keyOfAPostBy("cy1") != stolen);
    }

    void aRefusedDismissalHoldsBackWhatIsWritten() {
        QVERIFY(open({u"ben"_s, u"cy"_s}, false));
        const crypto::Digest cys = keyOfAPostBy("ana1");
        m_server->refuses = [this](const QJsonObject& request) { return isDismissal(request); };
        the("ana1")->team().remove(u"cy"_s, [](const auto&) {});
        m_world->scene.runFor(1min);
        const std::size_t before = stored().entries.size();
        QVERIFY(the("ana1")->conversations().send(m_room, {u"held"_s}));
        m_world->scene.runFor(5min);
        QCOMPARE(stored().entries.size(), before);

        m_server->refuses = nullptr;
        m_world->scene.runFor(1h);
        QVERIFY(stored().entries.back().kind == RoomEntry::Kind::Post && stored().entries.back().key != cys);
        QVERIFY(the("ben1").texts(m_room).contains("held"_L1));
    }

    void aGuestsUnlinkingChangesTheKeyOfAnOpenRoom() {
        QVERIFY(open({u"ben"_s}, true));
        const crypto::Digest stolen = keyOfAPostBy("ana1");
        QVERIFY(m_world->outcomeOf(
            [this](const auto& done) { the("ben1")->devices().unlink(the("ben2").id(), done); }));
        QVERIFY(keyOfAPostBy("ana1") != stolen);
    }

    void aRevokedLinkDoesNotOpenWhatAGuestWritesNext() {
        QVERIFY(open({u"ben"_s}, true));
        const auto link = m_world->outcomeOf<QString>(
            [this](const auto& done) { the("ana1")->team().invite({}, 1h, done); });
        const crypto::Digest leaked = keyOfAPostBy("ben1");
        QVERIFY(link &&
                m_world->outcomeOf([&](const auto& done) { the("ana1")->team().revoke(*link, done); }));
        QVERIFY(keyOfAPostBy("ben1") != leaked);
    }

    void aColleagueWhoHasNotAdoptedTheTeamSealsNothingForSomeoneWhomItHasRemoved() {
        const QString number = *the("ana1")->contacts().safetyNumber(u"ben"_s);
        QVERIFY(
            m_world->outcomeOf([&](const auto& done) { the("ana1")->team().vouch(u"ben"_s, number, done); }));
        m_room = the("ben1")->rooms().create({u"Sources"_s, {u"cy"_s}, false})->id;
        const crypto::Digest cys = keyOfAPostBy("ben1");
        QVERIFY(m_world->outcomeOf([this](const auto& done) { the("ana1")->team().remove(u"cy"_s, done); }));
        QVERIFY(keyOfAPostBy("ben1") != cys);
    }

    void thoseWhoWriteAtOnceShareOneNewKey() {
        QVERIFY(open({u"ben"_s, u"cy"_s}, false) && the("cy1")->groups().leave(m_room) && m_world->settle());
        for (const char* writer : {"ana1", "ana2", "ben1", "ben2"})
            QVERIFY(the(writer)->conversations().send(m_room, {u"text"_s}));
        QVERIFY(m_world->settle());
        QCOMPARE(the("ben2").texts(m_room).size(), 4);
        QCOMPARE(std::ranges::count(stored().entries, RoomEntry::Kind::Key, &RoomEntry::kind), 1);
    }

    /// Ben's listing calls Fay gone, as one from just before her dismissal does.
    void aColleagueWhoHasComeBackIsNotDismissedAgain() {
        const auto link = hireFay();
        const QString number = *the("ben1")->contacts().safetyNumber(u"ana"_s);
        QVERIFY(link && the("ben1")->contacts().verify(u"ana"_s, number));
        QVERIFY(
            m_world->outcomeOf([&](const auto& done) { the("ana1")->team().vouch(u"ben"_s, number, done); }));
        QVERIFY(open({u"ben"_s, u"fay"_s}, false));
        const QJsonArray gone{m_server->addressOf(the("fay1")).account.toHex()};
        QVERIFY(m_world->outcomeOf<QString>(
            [this](const auto& done) { the("ana1")->team().replace(u"fay"_s, done); }));
        m_server->alterReply = [&](const QJsonObject& request, QJsonObject& reply) {
            if (request["op"_L1] != protocol::op::Rooms)
                return;
            QJsonArray rooms;
            for (const auto& row : reply["rooms"_L1].toArray()) {
                QJsonObject room = row.toObject();
                room["gone"_L1] = gone;
                rooms.append(room);
            }
            reply["rooms"_L1] = rooms;
        };
        QVERIFY(m_world->outcomeOf<QList<core::Group>>(
            [this](const auto& done) { the("ben1")->rooms().browse(done); }));
        m_server->alterReply = nullptr;

        int dismissals = 0;
        m_server->refuses = [&](const QJsonObject& request) {
            dismissals += isDismissal(request) ? 1 : 0;
            return false;
        };
        const Computer& back = m_world->recover(u"fay"_s, *link, {}, {});
        QVERIFY(m_world->settle() && the("ana1")->groups().add(m_room, {u"fay"_s}) && m_world->settle());
        QVERIFY(the("ben1")->conversations().send(m_room, {u"text"_s}) && m_world->settle());
        QCOMPARE(back.texts(m_room), QStringList{u"text"_s});
        QCOMPARE(dismissals, 0);
    }

    void aSecondRemovalOfOneAccountChangesTheKeyAgain() {
        QVERIFY(open({}, true));
        const auto link = hireFay();
        QVERIFY(link && m_world->outcomeOf<QString>(
                            [this](const auto& done) { the("ana1")->team().replace(u"fay"_s, done); }));
        const crypto::Digest meanwhile = keyOfAPostBy("ana1");
        const Computer& back = m_world->recover(u"fay"_s, *link, {}, {});
        QVERIFY(m_world->settle() && !back.isGone);
        QVERIFY(m_world->outcomeOf([this](const auto& done) { the("ana1")->team().remove(u"fay"_s, done); }));
        QVERIFY(keyOfAPostBy("ana1") != meanwhile);
    }
};

QTEST_GUILESS_MAIN(RoomKeysTest)
#include "room_keys_test.moc"
