#include "client/core/api/account_recovery.h"
#include "client/core/api/backups.h"
#include "client/core/api/connectivity.h"
#include "client/core/api/contacts.h"
#include "client/core/api/conversations.h"
#include "client/core/api/directory.h"
#include "client/core/api/editing.h"
#include "client/core/api/groups.h"
#include "client/core/api/rooms.h"
#include "client/core/api/team.h"
#include "client/core/enrol/open_grant.h"
#include "client/core/net/session.h"
#include "client/e2ee/recovery_secret.h"
#include "common/protocol/recovery_requests.h"
#include "common/protocol/requests.h"
#include "tests/simulation/world/world.h"

#include <QTest>

using namespace sotto;
using namespace sotto::simulation;

/// What takes days, and what a thief with Cy's primary can try meanwhile.
class RecoveryTest : public QObject {
    Q_OBJECT

    std::optional<World> m_world;
    QString m_link;

    Computer& the(const char* label) { return (*m_world)[label]; }

    Result<QString> newLink(const char* label, bool isLost) {
        auto link = m_world->outcomeOf<QString>(
            [&](const auto& done) { the(label)->recovery().draftLink({}, isLost, done); });
        const auto activated =
            link ? m_world->outcomeOf([&](const auto& done) { the(label)->recovery().activateLink(done); })
                 : link.error();
        return activated ? link : activated.error();
    }

    Result<QJsonObject> thiefAsks(QLatin1StringView op, const QJsonObject& fields) {
        return m_world->outcomeOf<QJsonObject>(
            [&](const auto& done) { the("cy1")->session().request(op, fields, done); });
    }

    /// The thief's program signs the next list as it likes.
    Result<QJsonObject> thiefPublishes(const std::function<void(protocol::DeviceList&)>& edit) {
        Disk copy;
        const auto profile = the("cy1").copyProfileTo(copy);
        const auto list = profile->read([&](store::Transaction<> tx) -> Result<protocol::DeviceList> {
            core::Account account = core::Account::load(tx);
            const core::Context context{the("cy1").environment(), *profile, account, {}};
            protocol::DeviceList next = core::nextDeviceList(tx, context);
            edit(next);
            next.sign(*core::identityOf(context));
            return next;
        });
        return thiefAsks(protocol::op::PublishDevices,
                         {{u"device_list"_s, protocol::toBase64(list->encoded)}});
    }

    /// The server starts again, so everyone logs in.
    bool wait(int days) {
        m_world->scene.skipped += std::chrono::days(days);
        m_world->server.kill(1s);
        return m_world->settle();
    }

    Computer* recover(const core::RecoveryChoice& choice) {
        Computer& computer = m_world->recover(u"cy"_s, m_link, choice, {});
        return m_world->settle() && !computer.isGone ? &computer : nullptr;
    }

    bool say(const QString& text) {
        return the("cy1")->conversations().send(u"dan"_s, {text}) && m_world->settle();
    }

    bool isTold(const char* label, ErrorCode code) {
        return std::ranges::count(*the(label)->connectivity().notices(), code, &Error::code) > 0;
    }

public:
    static void initMain() { VirtualTime::install(); }

private Q_SLOTS:
    void init() {
        m_world.emplace(1, Beginning::usual()).start();
        QVERIFY(m_world->settle() && say(u"before"_s));
        m_link = *newLink("cy1", false);
        QVERIFY(m_world->outcomeOf([this](const auto& done) { the("cy1")->recovery().backUpNow(done); }));
    }

    void cleanup() { m_world.reset(); }

    void aBackupGoesEachDayWithoutWhatDisappears() {
        QVERIFY(say(u"later"_s) && the("cy1")->editing().setTimer(u"dan"_s, std::chrono::days(28)) &&
                say(u"fleeting"_s) && wait(1));
        the("cy1").throwAway();
        const Computer* cy = recover({});
        QVERIFY(cy != nullptr);
        QCOMPARE(cy->texts(u"dan"_s), u"before later"_s.split(u' '));
    }

    void theGapForWhatTheBackupLacksOutlastsTheDeletionOfTheLastText() {
        QVERIFY(the("dan1")->conversations().send(u"cy"_s, {u"one"_s}));
        const auto last = the("dan1")->conversations().send(u"cy"_s, {u"two"_s});
        QVERIFY(last && m_world->settle());
        the("cy1").throwAway();
        const Computer* cy = recover({});
        QVERIFY(cy != nullptr && the("dan1")->editing().remove(last->first().row) && m_world->settle());
        QCOMPARE(std::ranges::count(cy->timeline(u"dan"_s), core::EntryKind::Lost, &core::Entry::kind), 1);
    }

    void aSecondRecoveryIsToldAgainWhatTheBackupLacks() {
        QVERIFY(the("dan1")->conversations().send(u"cy"_s, {u"one"_s}) && m_world->settle());
        the("cy1").throwAway();
        Computer& first = m_world->recover(u"cy"_s, m_link, {}, {});
        QVERIFY(m_world->scene.runUntil([&] { return !first.isGone; }, 1min));
        first.throwAway();
        QVERIFY(the("dan1")->conversations().send(u"cy"_s, {u"two"_s}));
        m_world->scene.runFor(5s);
        const Computer* cy = recover({});
        QVERIFY(cy != nullptr);
        QCOMPARE(std::ranges::count(cy->timeline(u"dan"_s), core::EntryKind::Lost, &core::Entry::kind), 1);
    }

    /// Ben's invitation holds it unseen while the recovered device asks.
    void aTimerThatTheLostPrimaryHadSetIsLearntAfterAText() {
        the("dan1")->directory().lookUp(u"ben"_s, [](const auto& /*found*/) {});
        QVERIFY(m_world->settle());
        const auto group = the("dan1")->groups().create(u"Tips"_s, {u"ben"_s});
        const auto link = newLink("dan1", false);
        QVERIFY(group && link &&
                m_world->outcomeOf([this](const auto& done) { the("dan1")->recovery().backUpNow(done); }));
        QVERIFY(the("dan1")->editing().setTimer(group->id, 24h) && m_world->settle());
        the("dan1").throwAway();
        Computer& dan = m_world->recover(u"dan"_s, *link, {}, {});
        QVERIFY(m_world->settle() && the("ben1")->groups().accept(group->id) && m_world->settle());
        for (const QString& text : {u"one"_s, u"two"_s})
            QVERIFY(dan->conversations().send(group->id, {text}) && m_world->settle());
        QCOMPARE(the("ben1").timeline(group->id).last().lifetime, 24h);
    }

    void aRecoveredOwnerLearnsOfARemovalFromSomeoneWhoNeverSawTheirAddition() {
        m_world->server.kill(5s);
        m_world->scene.runFor(1s);
        const auto group = the("cy1")->groups().create(u"Tips"_s, {u"dan"_s});
        const Disk shelf;
        const QString backup = shelf.path() + "/backup"_L1;
        QVERIFY(group && the("cy1")->backups().write(backup, Computer::passphrase()));
        QVERIFY(the("cy1")->groups().remove(group->id, u"dan"_s) && m_world->settle());
        the("cy1").throwAway();
        const Computer& cy = m_world->restore(u"cy"_s, backup, {});
        QVERIFY(m_world->settle());
        QVERIFY(!cy->groups().find(group->id)->catchingUp);
        QCOMPARE(cy->groups().find(group->id)->members.size(), 1);
    }

    /// Fay is lost before her first backup.
    void aColleagueWhoHasNoBackupIsBackInTheTeamAndItsRooms() {
        Computer& ana = the("ana1");
        QVERIFY(m_world->outcomeOf([&](const auto& done) { ana->team().found(u"Gazette"_s, done); }));
        m_world->hire(ana, u"fay"_s);
        const auto room = ana->rooms().create({u"Sources"_s, {u"fay"_s}, false});
        const auto link = newLink("fay1", false);
        QVERIFY(room && link && ana->conversations().send(room->id, {u"Friday"_s}) && m_world->settle());
        QCOMPARE(the("fay1")->recovery().info()->backedUpAt, WallTime::zero());
        the("fay1").throwAway();

        const Computer& back = m_world->recover(u"fay"_s, *link, {}, {});
        QVERIFY(m_world->settle());
        QCOMPARE(back->team().info()->members.size(), 2);
        QCOMPARE(back.texts(room->id), QStringList{u"Friday"_s});
    }

    void whatWasDeletedLeavesTheBackups() {
        const core::RecoveryChoice oldest{false, the("cy1").now() + 1h};
        QVERIFY(the("cy1")->editing().remove(the("cy1").timeline(u"dan"_s).last().row) && wait(1) &&
                wait(15));
        QVERIFY(recover(oldest) == nullptr);
        const Computer* cy = recover({false, the("cy1").now() - 24h});
        QVERIFY(cy != nullptr && cy->texts(u"dan"_s).isEmpty());
    }

    void aLostLinkIsReplacedOnlyAfterTheOldOneHasHadItsTime() {
        QVERIFY(newLink("cy1", false).is(ErrorCode::RecoveryLinkExists));
        QVERIFY(newLink("cy1", true).is(ErrorCode::RecoveryDelayed) && wait(13) &&
                isTold("cy1", ErrorCode::RecoveryContested));
        QVERIFY(m_world->outcomeOf([this](const auto& done) {
            the("cy1")->recovery().recover(m_link, false, done);
        }) && wait(2));
        QVERIFY2(newLink("cy1", true).is(ErrorCode::RecoveryDelayed), "The link has objected.");
        QVERIFY(wait(15));
        const auto link = newLink("cy1", true);
        QVERIFY(link && recover({}) == nullptr);
        m_link = *link;
        QVERIFY(recover({}) != nullptr);
    }

    void aThiefCannotVoidTheLinkUseUpTheListsOrWipeTheBackups() {
        const e2ee::RecoverySecret own(m_world->scene.crypto, {});
        QVERIFY(thiefPublishes([&](auto& list) {
                    list.keyChanges.push_back(own.consentTo(list, "mine"));
                }).is(ErrorCode::RecoveryLinkExists));
        QVERIFY(thiefPublishes([&](auto& list) { list.keyChanges = {}; }).is(ErrorCode::ForkedDeviceList));
        QVERIFY(thiefPublishes([&](auto& list) {
                    list.keyChanges.clear();
                    list.keyChanges.push_back(own.consentTo(list, "mine"));
                }).is(ErrorCode::ForkedDeviceList));
        const auto parts = thiefAsks(protocol::op::BackupParts, {});
        QVERIFY(!(*parts)["parts"_L1].toString().isEmpty());
        QVERIFY(thiefAsks(protocol::op::BackupCommit,
                          {{u"root"_s, u"AAAA"_s}, {u"unneeded"_s, (*parts)["parts"_L1]}}));
        QVERIFY(thiefAsks(protocol::op::BackupGet, {{u"number"_s, 1}}).is(ErrorCode::RecoveryUnknown));
        QVERIFY(thiefPublishes([](auto& list) { list.nextDeviceId = protocol::NumbersPerGeneration; }));

        the("cy1").throwAway();
        QVERIFY(wait(13));
        const Computer* cy = recover({});
        QVERIFY(cy != nullptr && (*cy)->conversations().send(u"dan"_s, {u"back"_s}) && m_world->settle());
        QCOMPARE(cy->texts(u"dan"_s), u"before back"_s.split(u' '));
        QCOMPARE(the("dan1").texts(u"cy"_s), cy->texts(u"dan"_s));
    }

    void aThiefLeavesRoomForTheNextBackup() {
        for (int commit = 0; commit < 400; ++commit)
            QVERIFY(thiefAsks(protocol::op::BackupCommit, {{u"root"_s, u"AAAA"_s}}));
        the("cy1").throwAway();
        Computer* cy = recover({true, the("dan1").now() + 1h});
        QVERIFY(cy != nullptr && (*cy)->conversations().send(u"dan"_s, {u"back"_s}) && m_world->settle());
        QVERIFY(m_world->outcomeOf([cy](const auto& done) { (*cy)->recovery().backUpNow(done); }));
        cy->throwAway();
        cy = recover({});
        QVERIFY(cy != nullptr);
        QCOMPARE(cy->texts(u"dan"_s), u"before back"_s.split(u' '));
    }

    void mostAdminsReplaceAnOwnerWhoStaysAway() {
        QVERIFY(
            m_world->outcomeOf([this](const auto& done) { the("ana1")->team().found(u"Gazette"_s, done); }));
        for (const char* label : {"ben1", "cy1"}) {
            const QString number = *the(label)->contacts().safetyNumber(u"ana"_s);
            QVERIFY(the(label)->contacts().verify(u"ana"_s, number));
            QVERIFY(m_world->outcomeOf(
                [&](const auto& done) { the("ana1")->team().vouch(the(label).user(), number, done); }));
            QVERIFY(m_world->outcomeOf(
                [&](const auto& done) { the("ana1")->team().setAdmin(the(label).user(), true, done); }));
        }
        const auto nominate = [this](const char* label) {
            return m_world->outcomeOf([&](const auto& done) { the(label)->team().nominate(u"ben"_s, done); });
        };
        const auto owner = [this] { return the("cy1")->team().info()->owner; };
        QVERIFY(nominate("ben1") && nominate("cy1") && wait(16));
        QVERIFY(owner() == "ana"_L1 &&
                (isTold("ana1", ErrorCode::OwnerContested) || isTold("ana2", ErrorCode::OwnerContested)));

        the("ana1").throwAway();
        the("ana2").throwAway();
        QVERIFY(nominate("ben1") && wait(16));
        QVERIFY2(owner() == "ana"_L1, "One of two is no majority.");
        QVERIFY(nominate("cy1") && wait(13));
        QVERIFY2(owner() == "ana"_L1, "The server keeps the time.");
        QVERIFY(wait(1));
        QCOMPARE(owner(), u"ben"_s);
    }
};

QTEST_GUILESS_MAIN(RecoveryTest)
#include "recovery_test.moc"
