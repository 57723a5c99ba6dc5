#include "client/core/api/backups.h"
#include "client/core/api/directory.h"
#include "client/core/api/groups.h"
#include "client/core/model/limits.h"
#include "client/core/timeline/group_view.h"
#include "client/e2ee/group_log.h"
#include "tests/simulation/world/with_dishonest_server.h"

#include <QTest>

using namespace sotto;
using namespace sotto::simulation;

/// What a device does about a group that it knows too little of. Eve, a member, never answers.
class GroupQuestionsTest : public WithDishonestServer {
    Q_OBJECT

    const crypto::Provider& crypto() { return m_world->scene.crypto; }

    QString createGroup() { return the("cy1")->groups().create(u"Tips"_s, {u"dan"_s, u"eve"_s})->id; }

    void tell(const char* label, e2ee::MessageBody body) {
        m_server->forge(m_server->impostor.address, the(label),
                        {crypto().randomId<e2ee::MessageId>(), 0, 1ms, std::move(body)});
        m_world->scene.runFor(5s);
    }

    void tellDanOfLossesIn(const QStringList& groups) {
        e2ee::LostBody lost;
        for (const QString& group : groups)
            lost.messages.push_back({crypto().randomId<e2ee::MessageId>(), 5, e2ee::GroupId::fromHex(group)});
        tell("dan1", std::move(lost));
    }

    qsizetype questionsToEve() const {
        return std::ranges::count_if(m_server->overheard, [](const e2ee::Message& message) {
            return std::holds_alternative<e2ee::GroupQuestionBody>(message.body);
        });
    }

    QString createGroupWithEveAsAdmin() {
        // The impostor reads only the channels that it has opened.
        tell("cy1", e2ee::ReminderBody{});
        const QString group = createGroup();
        const bool isDone = m_world->settle() && the("dan1")->groups().accept(group) &&
                            the("cy1")->groups().setAdmin(group, u"eve"_s, true) && m_world->settle();
        return isDone ? group : QString();
    }

    /// It follows the changes that she was sent.
    e2ee::GroupChangesBody renamingByEve() {
        e2ee::GroupLog log;
        for (const e2ee::Message& message : m_server->overheard) {
            const auto* body = std::get_if<e2ee::GroupChangesBody>(&message.body);
            if (body == nullptr)
                continue;
            for (const auto& item : body->changes) {
                if (auto change = e2ee::GroupChange::verify(crypto(), item); log.find(change->id) == nullptr)
                    log.add(*std::move(change));
            }
        }
        const Impostor& eve = m_server->impostor;
        e2ee::GroupChange renaming{e2ee::GroupChange::Kind::Rename, {}, u"Eve's"_s};
        renaming.author = eve.address;
        renaming.lamport = 9;
        log.place(renaming);
        renaming.sign(crypto(), eve.devices, *eve.key);
        return {renaming.groupId(), {renaming.encoded}};
    }

    e2ee::Epoch ownersCheckpoint(const QString& group) {
        Disk copy;
        return the("cy1")
            .copyProfileTo(copy)
            ->read([&](store::Transaction<> tx) { return core::GroupView::named(tx, group); })
            ->epoch;
    }

private Q_SLOTS:
    void init() {
        WithDishonestServer::init();
        the("cy1")->directory().lookUp(u"eve"_s, [](const auto& /*found*/) {});
        QVERIFY(m_world->settle());
    }

    void eachLossWaitsForItsOwnGroup_data() {
        QTest::addColumn<bool>("isRestored");
        QTest::newRow("on the device") << false;
        QTest::newRow("in a backup") << true;
    }

    void eachLossWaitsForItsOwnGroup() {
        QFETCH(const bool, isRestored);
        const QStringList groups{createGroup(), createGroup()};
        the("cy1").kill(5min);
        tellDanOfLossesIn(groups);
        Computer* dan = &the("dan1");
        QCOMPARE((*dan)->groups().list()->size(), 0);
        QCOMPARE(questionsToEve(), 2);

        const Disk shelf;
        if (isRestored) {
            QVERIFY((*dan)->backups().write(shelf.path() + "/backup"_L1, Computer::passphrase()));
            dan->throwAway();
            dan = &m_world->restore(u"dan"_s, shelf.path() + "/backup"_L1, {});
        }
        QVERIFY(m_world->settle());
        for (const QString& group : groups) {
            QVERIFY((*dan)->groups().accept(group));
            QCOMPARE(std::ranges::count(dan->timeline(group), core::EntryKind::Lost, &core::Entry::kind), 1);
        }
    }

    void eachLossThatWaitsCountsTowardsTheLimit() {
        for (int notice = 0; notice < 3; ++notice) {
            QStringList madeUp;
            while (madeUp.size() < core::MaxHeldMessages / 2)
                madeUp.append(crypto().randomId<e2ee::GroupId>().toHex());
            tellDanOfLossesIn(madeUp);
        }
        QVERIFY(m_world->settle());
        QCOMPARE(questionsToEve(), core::MaxHeldMessages);
    }

    void theOwnerGivesATitleThatItsSenderWithholds() {
        const QString group = createGroupWithEveAsAdmin();
        QVERIFY(!group.isEmpty());
        e2ee::GroupChangesBody renaming = renamingByEve();
        tell("cy1", renaming);
        renaming.changes.front().title.clear();
        tell("dan1", renaming);
        QCOMPARE(the("dan1")->groups().find(group)->title, u"Eve's"_s);
    }

    /// Even one who has learnt the checkpoint that leaves her out.
    void aRemovedAdminCannotHaveTheOwnerSignCheckpoints() {
        const QString group = createGroupWithEveAsAdmin();
        QVERIFY(!group.isEmpty());
        e2ee::GroupChangesBody doubt = renamingByEve();
        QVERIFY(the("cy1")->groups().remove(group, u"eve"_s) && m_world->settle());
        doubt.checkpoint = ownersCheckpoint(group);
        tell("cy1", doubt);
        QVERIFY(ownersCheckpoint(group) == doubt.checkpoint);
    }
};

QTEST_GUILESS_MAIN(GroupQuestionsTest)
#include "group_questions_test.moc"
