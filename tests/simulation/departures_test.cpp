#include "client/core/api/account_recovery.h"
#include "client/core/api/backups.h"
#include "client/core/api/contacts.h"
#include "client/core/api/conversations.h"
#include "client/core/api/directory.h"
#include "client/core/api/rooms.h"
#include "client/core/api/team.h"
#include "common/protocol/envelope.h"
#include "common/protocol/relay.h"
#include "tests/simulation/world/crossings.h"

#include <QTest>

using namespace sotto;
using namespace sotto::simulation;

/// Jon joins, writes and is removed, all while Fay is away. What he sent stays.
class DeparturesTest : public Crossings {
    Q_OBJECT

    Computer& the(const char* label) { return (*m_world)[label]; }

    Computer& hire(const QString& name) { return m_world->hire(the("ana1"), name); }

    bool foundWithFay() {
        return m_world->outcomeOf([this](const auto& done) {
            the("ana1")->team().found(u"Gazette"_s, done);
        }) && hire(u"fay"_s).isOnline();
    }

    bool remove(const QString& name) {
        return m_world->settle() &&
               m_world->outcomeOf([&](const auto& done) { the("ana1")->team().remove(name, done); });
    }

    bool tipOffFay() {
        the("dan1")->directory().lookUp(u"fay"_s, [](const auto& /*found*/) {});
        the("ana1")->directory().lookUp(u"dan"_s, [](const auto& /*found*/) {});
        return m_world->settle() && the("dan1")->contacts().request(u"fay"_s, u"A tip"_s);
    }

    bool bringBack(Computer& computer) {
        computer.isGone = false;
        computer.start();
        return m_world->settle();
    }

    bool backUpFay() {
        m_shelf.replaceWith({});
        return static_cast<bool>(
            the("fay1")->backups().write(m_shelf.path() + "/backup"_L1, Computer::passphrase()));
    }

    Computer& restoreFay() {
        the("fay1").throwAway();
        return m_world->restore(u"fay"_s, m_shelf.path() + "/backup"_L1, {});
    }

    QString faysRequester() {
        for (const core::Chat& chat : QList(*the("fay1")->conversations().chats())) {
            if (chat.contact.state == core::ContactState::Pending)
                return chat.contact.name;
        }
        return {};
    }

    bool isAnaIn(const QString& group) { return on("ana1").find(group)->membership != core::Membership::Out; }

    static bool isForSecondDevice(const QByteArray& frame) {
        if (typeOf(frame) != protocol::FrameType::Send)
            return false;
        const auto send = protocol::SendFrame::parse(ByteView(frame).sliced(protocol::FrameHeaderSize));
        return protocol::EnvelopeHeader::parse(send->envelope)->to.device == 2;
    }

    static qsizetype gapsIn(const Computer& reader, const QString& conversation) {
        return std::ranges::count(reader.timeline(conversation), core::EntryKind::Lost, &core::Entry::kind);
    }

    const QStringList m_notes{u"My notes"_s};
    Disk m_shelf;

private Q_SLOTS:
    void theFirstTextsOfAColleagueArriveFromEachOfTheirDevices() {
        QVERIFY(foundWithFay());
        the("fay1").throwAway();
        Computer& jon = hire(u"jon"_s);
        const Computer& laptop = m_world->link(jon);
        QVERIFY(m_world->settle() && jon->conversations().send(u"fay"_s, {u"one"_s}) && m_world->settle());
        QVERIFY(laptop->conversations().send(u"fay"_s, {u"two"_s}) && remove(u"jon"_s) &&
                bringBack(the("fay1")));
        QCOMPARE(the("fay1").texts(u"jon"_s), (QStringList{u"one"_s, u"two"_s}));
        QCOMPARE(gapsIn(the("fay1"), u"jon"_s), 0);
        QVERIFY(!the("fay1")->conversations().send(u"jon"_s, {u"Thanks"_s}));
    }

    void soDoesOneFromADeviceThatIsNewToItsReader() {
        QVERIFY(foundWithFay());
        Computer& jon = hire(u"jon"_s);
        QVERIFY(jon->conversations().send(u"fay"_s, {u"one"_s}) && m_world->settle());
        the("fay1").throwAway();
        const Computer& laptop = m_world->link(jon);
        QVERIFY(m_world->settle() && laptop->conversations().send(u"fay"_s, {u"two"_s}));
        QVERIFY(remove(u"jon"_s) && bringBack(the("fay1")));
        QCOMPARE(the("fay1").texts(u"jon"_s), (QStringList{u"one"_s, u"two"_s}));
    }

    void theirNameStaysWithWhoeverHasItNow() {
        QVERIFY(foundWithFay());
        the("fay1").throwAway();
        QVERIFY(hire(u"jon"_s)->conversations().send(u"fay"_s, m_notes) && remove(u"jon"_s));
        QVERIFY(hire(u"jon"_s)->conversations().send(u"fay"_s, {u"I am new"_s}) && bringBack(the("fay1")));
        QCOMPARE(the("fay1").texts(u"jon"_s), QStringList{u"I am new"_s});
        const QString former = faysRequester();
        QVERIFY(former.startsWith("removed-"_L1) && the("fay1")->contacts().accept(former));
        QCOMPARE(the("fay1").texts(former), m_notes);
    }

    void aGuestsRequestArrivesWithoutANameAndOutlastsARestore() {
        QVERIFY(foundWithFay());
        the("fay1").throwAway();
        QVERIFY(tipOffFay() && remove(u"dan"_s) && bringBack(the("fay1")));
        const QString guest = faysRequester();
        QVERIFY(guest.startsWith("removed-"_L1));

        QVERIFY(backUpFay());
        const Computer& restored = restoreFay();
        QVERIFY(m_world->settle());
        QCOMPARE(restored.timeline(guest).value(0).text, u"A tip"_s);
    }

    void aSiblingThatKnewTheGuestGivesTheirName() {
        QVERIFY(foundWithFay());
        Computer& laptop = m_world->link(the("fay1"));
        QVERIFY(m_world->settle());
        the("fay1").throwAway();
        QVERIFY(tipOffFay() && m_world->settle());
        laptop.throwAway();
        QVERIFY(remove(u"dan"_s));
        QVERIFY(bringBack(the("fay1")) && faysRequester().startsWith("removed-"_L1) && bringBack(laptop));
        QCOMPARE(faysRequester(), u"dan"_s);
        QCOMPARE(the("fay1").timeline(u"dan"_s).value(0).text, u"A tip"_s);
    }

    void aSiblingThatHasForgottenANamelessGuestGetsTheirChat() {
        QVERIFY(foundWithFay());
        Computer& laptop = m_world->link(the("fay1"));
        QVERIFY(m_world->settle());
        const DiskImage copy = laptop.disk.image();
        laptop.throwAway();
        the("fay1").throwAway();
        QVERIFY(tipOffFay() && remove(u"dan"_s) && bringBack(the("fay1")) && bringBack(laptop));
        laptop.putBack(copy, 1s);
        QVERIFY(m_world->settle());
        QCOMPARE(laptop.timeline(faysRequester()).value(0).text, u"A tip"_s);
    }

    void aTakeoverReachesAMemberWhoMissedWhatLedToIt_data() {
        QTest::addColumn<QString>("heir");
        QTest::newRow("a handover") << u"ana"_s;
        QTest::newRow("a promotion") << u"kim"_s;
    }

    void aTakeoverReachesAMemberWhoMissedWhatLedToIt() {
        QFETCH(const QString, heir);
        QVERIFY(foundWithFay() && hire(u"kim"_s).isOnline());
        Computer& jon = hire(u"jon"_s);
        const auto group = on("ana1").create(u"Handover"_s, {u"jon"_s, u"fay"_s, u"kim"_s});
        QVERIFY(group && m_world->settle());
        QVERIFY(backUpFay() && on("ana1").handOver(group->id, u"jon"_s) && m_world->settle());
        if (heir == "kim"_L1) {
            QVERIFY(jon->groups().setAdmin(group->id, u"ana"_s, false) && m_world->settle());
            QVERIFY(backUpFay() && jon->groups().setAdmin(group->id, heir, true));
        }
        QVERIFY(remove(u"jon"_s));
        Computer& fay = restoreFay();
        QVERIFY(m_world->settle() && fay->conversations().send(group->id, m_notes) && m_world->settle());
        QCOMPARE(fay->groups().find(group->id)->owner, heir);
        QCOMPARE(the("kim1").texts(group->id), m_notes);
    }

    void aTakeoverShowsAsARowByNobody() {
        QVERIFY(foundWithFay());
        const auto group = hire(u"jon"_s)->groups().create(u"Tips"_s, {u"fay"_s, u"ana"_s});
        QVERIFY(group && remove(u"jon"_s) && m_world->settle());
        for (const char* reader : {"fay1", "ana1"}) {
            const QList<core::Entry> rows = the(reader).timeline(group->id);
            const auto row = std::ranges::find(rows, core::EntryKind::OwnerChanged, &core::Entry::kind);
            QVERIFY(row != rows.end() && row->from.isEmpty());
            QCOMPARE(row->subjects, QStringList{u"fay"_s});
        }
    }

    void aRestoredDeviceWaitsForNoGroupWhoseOthersAreGone() {
        QVERIFY(foundWithFay() && hire(u"jon"_s).isOnline());
        const auto group = on("fay1").create(u"Tips"_s, {u"jon"_s});
        QVERIFY(group && m_world->settle() && backUpFay() && remove(u"jon"_s));
        Computer& fay = restoreFay();
        QVERIFY(m_world->settle() && fay->groups().add(group->id, {u"ana"_s}));
        QVERIFY(fay->conversations().send(group->id, m_notes) && m_world->settle());
        QCOMPARE(the("ana1").texts(group->id), m_notes);
    }

    void aTextThatWaitedForThemFails() {
        QVERIFY(foundWithFay());
        hire(u"jon"_s).throwAway();
        const auto group = on("fay1").create(u"Tips"_s, {u"jon"_s});
        QVERIFY(group && m_world->settle() && backUpFay());
        const Computer& fay = restoreFay();
        QVERIFY(m_world->settle() && fay->conversations().send(group->id, m_notes));
        QVERIFY(remove(u"jon"_s) && m_world->settle());
        const QList<core::Entry> rows = fay.timeline(group->id);
        const auto row = std::ranges::find(rows, m_notes.front(), &core::Entry::text);
        QVERIFY(row != rows.end() && row->delivery == core::DeliveryState::Failed);
    }

    void aMemberWhomOnlyALostPrimaryKnewIsTold_data() {
        QTest::addColumn<QString>("siblingKnows");
        for (const char* known : {"no sibling", "nothing", "the addition", "the checkpoint"})
            QTest::newRow(known) << QString::fromLatin1(known);
    }

    /// Fay's backup lists only Jon. Her lost primary has added Ana, and signed a checkpoint without Jon.
    void aMemberWhomOnlyALostPrimaryKnewIsTold() {
        QFETCH(const QString, siblingKnows);
        QVERIFY(foundWithFay() && hire(u"jon"_s).isOnline());
        Computer* sibling = siblingKnows == "no sibling"_L1 ? nullptr : &m_world->link(the("fay1"));
        const auto leaveKnowing = [&](const char* known) {
            if (siblingKnows == QLatin1StringView(known))
                sibling->throwAway();
        };
        const auto group = on("fay1").create(u"Tips"_s, {u"jon"_s});
        QVERIFY(group && m_world->settle() && backUpFay());
        leaveKnowing("nothing");
        QVERIFY(on("fay1").add(group->id, {u"ana"_s}) && m_world->settle());
        leaveKnowing("the addition");
        QVERIFY(remove(u"jon"_s) && m_world->settle());
        leaveKnowing("the checkpoint");
        const Computer& fay = restoreFay();
        QVERIFY(m_world->settle());
        QVERIFY(!the("ana1")->conversations().send(group->id, m_notes));

        if (sibling != nullptr)
            QVERIFY(bringBack(*sibling) && (*sibling)->conversations().send(group->id, {u"I am back"_s}) &&
                    m_world->settle());
        const bool isBack = isAnaIn(group->id);
        QCOMPARE(isBack, siblingKnows.startsWith("the"_L1));
        QVERIFY(isBack || (fay->groups().add(group->id, {u"ana"_s}) && m_world->settle()));
        QVERIFY(on("ana1").accept(group->id) && the("ana1")->conversations().send(group->id, m_notes));
        QVERIFY(m_world->settle());
        QVERIFY(fay.texts(group->id).contains(m_notes.front()));
        QVERIFY(sibling == nullptr || sibling->texts(group->id) == fay.texts(group->id));
    }

    /// Nothing else makes the restored device sign a checkpoint that is later than the lost one's.
    void aSiblingUndoesTheWordOfAnOwnerWhoWasAloneInTheBackup() {
        QVERIFY(foundWithFay());
        Computer& sibling = m_world->link(the("fay1"));
        const auto group = on("fay1").create(u"Tips"_s, {u"ana"_s});
        QVERIFY(group && on("fay1").remove(group->id, u"ana"_s) && m_world->settle() && backUpFay());
        QVERIFY(on("fay1").add(group->id, {u"ana"_s}) && on("fay1").setAdmin(group->id, u"ana"_s, true));
        QVERIFY(m_world->settle() && on("ana1").find(group->id)->userIsAdmin);
        sibling.throwAway();
        const Computer& fay = restoreFay();
        QVERIFY(m_world->settle() && !isAnaIn(group->id));
        QVERIFY(bringBack(sibling) && sibling->conversations().send(group->id, m_notes) && m_world->settle());
        QVERIFY(isAnaIn(group->id));
        QCOMPARE(fay->groups().find(group->id)->members.size(), 2);
    }

    void aNewMemberDoesNotLearnWhoWasInTheGroup() {
        QVERIFY(foundWithFay() && hire(u"jon"_s).isOnline());
        const auto group = on("fay1").create(u"Tips"_s, {u"jon"_s});
        QVERIFY(group && remove(u"jon"_s) && m_world->settle());
        QVERIFY(on("fay1").add(group->id, {u"ana"_s}) && m_world->settle());
        QVERIFY(the("fay1")->conversations().send(group->id, m_notes));
        the("fay1").kill(1s);
        QVERIFY(m_world->settle());
        QCOMPARE(the("ana1").texts(group->id), m_notes);
        for (const core::Entry& row : the("ana1").timeline(group->id))
            QVERIFY(!row.subjects.contains("jon"_L1));
    }

    void whatHadLeftForOneDeviceReachesItsSibling_data() {
        QTest::addColumn<bool>("isReadInTime");
        QTest::newRow("read before the removal") << true;
        QTest::newRow("read after it") << false;
    }

    void whatHadLeftForOneDeviceReachesItsSibling() {
        QFETCH(const bool, isReadInTime);
        QVERIFY(foundWithFay());
        const Computer& laptop = m_world->link(the("fay1"));
        QVERIFY(m_world->settle());
        Computer& jon = hire(u"jon"_s);
        const auto group = jon->groups().create(u"Handover"_s, {u"fay"_s});
        QVERIFY(group && m_world->settle());
        if (!isReadInTime)
            the("fay1").throwAway();
        withhold("jon1", isForSecondDevice);
        QVERIFY(jon->conversations().send(u"fay"_s, m_notes) &&
                jon->conversations().send(group->id, m_notes));
        m_world->scene.runFor(2s);
        jon.throwAway();
        QVERIFY(laptop.texts(u"jon"_s).isEmpty() && remove(u"jon"_s));
        QVERIFY(isReadInTime || bringBack(the("fay1")));
        QCOMPARE(laptop.texts(u"jon"_s), m_notes);
        QCOMPARE(laptop.texts(group->id), m_notes);
    }

    void aSiblingThatNeverMetThemGetsTheirText_data() { whatHadLeftForOneDeviceReachesItsSibling_data(); }

    void aSiblingThatNeverMetThemGetsTheirText() {
        QFETCH(const bool, isReadInTime);
        QVERIFY(foundWithFay());
        Computer& laptop = m_world->link(the("fay1"));
        QVERIFY(m_world->settle());
        laptop.throwAway();
        Computer& jon = hire(u"jon"_s);
        if (!isReadInTime)
            the("fay1").throwAway();
        withhold("jon1", isForSecondDevice);
        QVERIFY(jon->conversations().send(u"fay"_s, m_notes));
        m_world->scene.runFor(2s);
        jon.throwAway();
        QVERIFY(remove(u"jon"_s) && (isReadInTime || bringBack(the("fay1"))));
        QVERIFY(m_world->settle() && bringBack(laptop));
        QCOMPARE(laptop.texts(u"jon"_s), m_notes);
    }

    void someoneWhoCameAndWentMeanwhileIsAContactAsOnASibling() {
        QVERIFY(foundWithFay());
        the("fay1")->directory().lookUp(u"dan"_s, [](const auto& /*found*/) {});
        the("ana1")->directory().lookUp(u"dan"_s, [](const auto& /*found*/) {});
        QVERIFY(m_world->settle() && the("fay1")->contacts().request(u"dan"_s, {}));
        the("fay1").throwAway();
        QVERIFY(m_world->outcomeOf([this](const auto& done) {
            the("ana1")->team().vouch(u"dan"_s, *the("ana1")->contacts().safetyNumber(u"dan"_s), done);
        }));
        QVERIFY(remove(u"dan"_s) && bringBack(the("fay1")));
        QCOMPARE(the("fay1")->contacts().find(u"dan"_s)->state, core::ContactState::Accepted);
    }

    void aRestoredServerGetsBackTheirPostsInAnOpenRoom() {
        QVERIFY(foundWithFay());
        const auto room = the("ana1")->rooms().create({u"Desk"_s, {u"fay"_s}, true});
        QVERIFY(room && m_world->settle());
        the("fay1").throwAway();
        const DiskImage backup = m_world->server.disk.image();
        Computer& jon = hire(u"jon"_s);
        jon->rooms().browse([](const auto& /*rooms*/) {});
        QVERIFY(m_world->settle() && jon->rooms().join(room->id) && m_world->settle());
        QVERIFY(jon->conversations().send(room->id, m_notes) && remove(u"jon"_s));
        m_world->server.putBack(backup, 1s);
        QVERIFY(m_world->settle() && bringBack(the("fay1")));
        QCOMPARE(the("fay1").texts(room->id), m_notes);
    }

    void aPrivateRoomKeepsItsTitleAndPosts() {
        QVERIFY(foundWithFay());
        the("fay1").throwAway();
        Computer& jon = hire(u"jon"_s);
        const auto room = jon->rooms().create({u"Handover"_s, {u"fay"_s}, false});
        QVERIFY(room && jon->conversations().send(room->id, m_notes) && remove(u"jon"_s) &&
                bringBack(the("fay1")));
        QVERIFY(on("fay1").accept(room->id) && m_world->settle());
        QCOMPARE(on("fay1").find(room->id)->title, u"Handover"_s);
        QCOMPARE(the("fay1").texts(room->id), m_notes);
    }

    void aGroupKeepsItsTexts() {
        QVERIFY(foundWithFay());
        the("fay1").throwAway();
        Computer& jon = hire(u"jon"_s);
        const auto group = jon->groups().create(u"Handover"_s, {u"fay"_s});
        QVERIFY(group && jon->conversations().send(group->id, m_notes) && remove(u"jon"_s) &&
                bringBack(the("fay1")));
        QVERIFY(on("fay1").accept(group->id) && m_world->settle());
        QCOMPARE(the("fay1").texts(group->id), m_notes);
    }

    void soDoesOneThatWasHandedOver() {
        QVERIFY(foundWithFay());
        the("fay1").throwAway();
        Computer& jon = hire(u"jon"_s);
        const auto group = on("ana1").create(u"Handover"_s, {u"jon"_s});
        QVERIFY(group && m_world->settle() && on("ana1").handOver(group->id, u"jon"_s) && m_world->settle());
        QVERIFY(on("ana1").leave(group->id) && m_world->settle() && jon->groups().add(group->id, {u"fay"_s}));
        QVERIFY(jon->conversations().send(group->id, m_notes) && remove(u"jon"_s) && bringBack(the("fay1")));
        QVERIFY(on("fay1").accept(group->id) && m_world->settle());
        QCOMPARE(the("fay1").texts(group->id), m_notes);
    }

    void aTextOutlastsItsWritersReplacementAndReturn() {
        QVERIFY(foundWithFay());
        the("fay1").throwAway();
        Computer& jon = hire(u"jon"_s);
        const auto link = m_world->outcomeOf<QString>(
            [&](const auto& done) { jon->recovery().draftLink({}, false, done); });
        QVERIFY(link && m_world->outcomeOf([&](const auto& done) { jon->recovery().activateLink(done); }));
        QVERIFY(jon->conversations().send(u"fay"_s, m_notes) && m_world->settle());
        QVERIFY(m_world->outcomeOf<QString>(
            [this](const auto& done) { the("ana1")->team().replace(u"jon"_s, done); }));
        m_world->recover(u"jon"_s, *link, {}, {});
        QVERIFY(m_world->settle() && bringBack(the("fay1")));
        QCOMPARE(the("fay1").texts(u"jon"_s), m_notes);
    }

    void aTextOutlastsTheChangeBeforeItThatNoLongerCounts() {
        QVERIFY(foundWithFay());
        Computer& jon = hire(u"jon"_s);
        const auto group = on("fay1").create(u"Tips"_s, {u"jon"_s});
        QVERIFY(group && on("fay1").setAdmin(group->id, u"jon"_s, true) && m_world->settle());
        the("fay1").throwAway();
        QVERIFY(jon->groups().rename(group->id, u"Farewell"_s));
        QVERIFY(jon->conversations().send(group->id, m_notes) && remove(u"jon"_s) && bringBack(the("fay1")));
        QCOMPARE(the("fay1").texts(group->id), m_notes);
    }

    void aGapShowsOnlyIfTheyLeftWithoutSendingItAgain_data() {
        QTest::addColumn<bool>("hasAnswered");
        QTest::newRow("answered") << true;
        QTest::newRow("unanswered") << false;
    }

    /// Fay hears of the removal before she reads her mail.
    void aGapShowsOnlyIfTheyLeftWithoutSendingItAgain() {
        QFETCH(const bool, hasAnswered);
        QVERIFY(foundWithFay());
        Computer& jon = hire(u"jon"_s);
        Computer& fay = the("fay1");
        QVERIFY(jon->conversations().send(u"fay"_s, {u"one"_s}) && m_world->settle());
        const DiskImage copy = fay.disk.image();
        QVERIFY(jon->conversations().send(u"fay"_s, {u"two"_s}) && m_world->settle());
        jon.throwAway();
        fay.putBack(copy, 1s);
        QVERIFY(m_world->settle());
        fay.throwAway();
        if (hasAnswered)
            QVERIFY(bringBack(jon));
        QVERIFY(remove(u"jon"_s) && bringBack(fay));
        QCOMPARE(gapsIn(fay, u"jon"_s), hasAnswered ? 0 : 1);
        QCOMPARE(fay.texts(u"jon"_s).contains(u"two"_s), hasAnswered);
    }
};

QTEST_GUILESS_MAIN(DeparturesTest)
#include "departures_test.moc"
