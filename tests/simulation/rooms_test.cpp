#include "client/core/api/backups.h"
#include "client/core/api/contacts.h"
#include "client/core/api/conversations.h"
#include "client/core/api/editing.h"
#include "client/core/api/files.h"
#include "client/core/api/groups.h"
#include "client/core/api/rooms.h"
#include "client/core/model/limits.h"
#include "common/protocol/json.h"
#include "common/protocol/room_entry.h"
#include "tests/simulation/world/dishonest_server.h"
#include "tests/simulation/world/mishaps.h"

#include <QTemporaryDir>
#include <QTest>

using namespace sotto;
using namespace sotto::simulation;
using protocol::RoomEntries;
using protocol::RoomEntry;

/// A private room of Ana, Ben and Cy, under mishaps and on a dishonest server. SOTTO_SEEDS works as for the
/// seeds' test.
class RoomsTest : public QObject {
    Q_OBJECT

    const QStringList m_range = qEnvironmentVariable("SOTTO_SEEDS", u"1-40"_s).split(u'-');
    std::optional<World> m_world;
    std::optional<DishonestServer> m_server;
    QString m_room;

    Computer& the(const char* label) { return (*m_world)[label]; }

    bool open() {
        m_world->start();
        const auto room = m_world->settle() ? the("ana1")->rooms().create({u"Sources"_s, {u"ben"_s, u"cy"_s}})
                                            : ErrorCode::Unreachable;
        m_room = room ? room->id : QString();
        return room && m_world->settle();
    }

    bool openDishonestly() {
        m_server.emplace(m_world.emplace(1, Beginning::usual()));
        return open();
    }

    bool say(const char* author, const char* text) {
        return the(author)->conversations().send(m_room, {"secret-"_L1 + QLatin1StringView(text)}) &&
               m_world->settle();
    }

    /// A row that is no text shows as "?".
    static QString shown(const Computer& computer, const QString& room) {
        QStringList rows;
        for (const core::Entry& entry : computer.timeline(room)) {
            if (entry.kind == core::EntryKind::Text)
                rows << entry.text.section(u'-', 1);
            else if (entry.kind == core::EntryKind::Lost || entry.kind == core::EntryKind::Damaged ||
                     entry.kind == core::EntryKind::Unsupported)
                rows << u"?"_s;
        }
        return rows.join(u' ');
    }

    /// Ana writes three messages while Cy is away, and then the server changes the page that Cy gets.
    QString cySeesAfter(const std::function<void(RoomEntries&)>& alter) {
        the("cy1").kill(20s);
        for (const QString& text : {u"secret-one"_s, u"secret-two"_s, u"secret-three"_s}) {
            std::ignore = the("ana1")->conversations().send(m_room, {text});
            m_world->scene.runFor(2s);
        }
        m_server->alterReply = [&](const QJsonObject& request, QJsonObject& reply) {
            auto page = protocol::RoomPage::fromJson(m_world->scene.crypto, reply);
            if (request["op"_L1] != "room_read"_L1 || !page || page->entries.size() != 3)
                return;
            alter(page->entries);
            reply["entries"_L1] = page->toJson().value("entries"_L1);
        };
        m_world->scene.runFor(5min);
        m_server->alterReply = nullptr;
        return shown(the("cy1"), m_room);
    }

public:
    static void initMain() { VirtualTime::install(); }

private Q_SLOTS:
    void aFileGoesUpAgainThoughTheRestoreLostNoEnvelope() {
        m_world.emplace(1, Beginning::usual());
        QVERIFY(open());
        the("cy1").kill(30s);
        m_world->scene.runFor(1s);
        const DiskImage copy = m_world->server.disk.image();
        QVERIFY(the("ana1")->files().sendBytes(m_room, u"notes"_s, "notes"));
        m_world->scene.runFor(5s);
        m_world->server.putBack(copy, 1s);
        m_world->scene.runFor(3min);
        QVERIFY(the("cy1")->files().isKept(the("cy1").timeline(m_room).last().id));
    }

    void aServersClockThatIsAheadErasesNoShortLivedPostUnread() {
        QVERIFY(openDishonestly() && the("ana1")->editing().setTimer(m_room, 30s) && m_world->settle());
        m_world->server.clockError += 1h;
        QVERIFY(the("ana1")->conversations().send(m_room, {u"secret-brief"_s}));
        m_world->scene.runFor(2s);
        QCOMPARE(shown(the("cy1"), m_room), u"brief"_s);
    }

    void aWrongClockErasesNoPostUnread_data() {
        QTest::addColumn<QByteArray>("whose");
        QTest::addColumn<int>("hours");
        QTest::newRow("the server's is ahead") << QByteArray() << 2;
        QTest::newRow("the writer's is behind") << "ana1"_ba << -2;
        QTest::newRow("the writer's is days behind") << "ana1"_ba << -72;
        QTest::newRow("the reader's is ahead") << "cy1"_ba << 2;
        QTest::newRow("the reader's is days ahead") << "cy1"_ba << 72;
    }

    void aWrongClockErasesNoPostUnread() {
        QFETCH(const QByteArray, whose);
        QFETCH(const int, hours);
        QVERIFY(openDishonestly() && the("ana1")->editing().setTimer(m_room, 1h) && m_world->settle());
        (whose.isEmpty() ? m_world->server.clockError : the(whose.constData()).clockError) +=
            std::chrono::hours(hours);
        the("cy1").kill(20min);
        QVERIFY(the("ana1")->conversations().send(m_room, {u"secret-brief"_s}));
        m_world->scene.runFor(50min);
        QCOMPARE(shown(the("cy1"), m_room), u"brief"_s);
        m_world->scene.runFor(40min);
        QCOMPARE(shown(the("cy1"), m_room), QString());
    }

    void cleanup() {
        const QByteArray seen =
            m_world->server.disk.image().values().join() + (m_server ? m_server->transcript : QByteArray());
        const auto reusedNonces = m_world->scene.watch.reusedNonces;
        m_server.reset();
        m_world.reset();
        QVERIFY(!seen.contains("secret-") && !seen.contains("Sources"));
        QCOMPARE(reusedNonces, 0);
    }

    void aWithheldEntryShowsAsAGap() {
        QVERIFY(openDishonestly());
        QCOMPARE(cySeesAfter([](RoomEntries& entries) { entries.erase(entries.begin() + 1); }),
                 "one ? three"_L1);
    }

    void aWithheldEditShowsAsAGap() {
        QVERIFY(openDishonestly() && say("ana1", "one"));
        m_server->alterReply = [&](const QJsonObject& request, QJsonObject& reply) {
            auto page = protocol::RoomPage::fromJson(m_world->scene.crypto, reply);
            if (request["op"_L1] != "room_read"_L1 || !page || page->entries.size() != 2)
                return;
            page->entries.front().body.clear();
            reply["entries"_L1] = page->toJson().value("entries"_L1);
        };
        the("cy1").kill(20s);
        QVERIFY(the("ana1")->editing().edit(the("ana1").timeline(m_room).last().row, u"secret-won"_s));
        m_world->scene.runFor(2s);
        QVERIFY(the("ana1")->conversations().send(m_room, {u"secret-two"_s}));
        m_world->scene.runFor(5min);
        QCOMPARE(shown(the("ben1"), m_room), "won two"_L1);
        const QString rows = shown(the("cy1"), m_room);
        QVERIFY2(rows.count(u'?') == 1 && rows.contains("one"_L1) && rows.endsWith("two"_L1),
                 qPrintable(rows));
    }

    void aDamagedBodyCostsOneRow() {
        QVERIFY(openDishonestly());
        QCOMPARE(cySeesAfter([](RoomEntries& entries) { mutableBytes(entries[1].body)[20] ^= 1U; }),
                 "one ? three"_L1);
    }

    void entriesInAnotherOrderShowInTheirOwn() {
        QVERIFY(openDishonestly());
        QCOMPARE(cySeesAfter([](RoomEntries& entries) {
                     std::swap(entries[0], entries[2]);
                     std::swap(entries[0].place, entries[2].place);
                 }),
                 "one two three"_L1);
    }

    void nobodySpeaksForAnother() {
        QVERIFY(openDishonestly());
        const protocol::DeviceAddress ben = m_server->addressOf(the("ben1"));
        const QString rows = cySeesAfter([&](RoomEntries& entries) {
            entries[2].author = ben;
            entries[2].finish(m_world->scene.crypto);
        });
        QVERIFY2(rows.startsWith("one two"_L1) && !rows.contains("three"_L1), qPrintable(rows));
    }

    void whoWasRemovedReadsNothingLaterEvenWithTheServersHelp() {
        QVERIFY(openDishonestly() && say("ben1", "before"));
        const DiskImage member = the("cy1").disk.image();
        const protocol::AccountId cy = m_server->addressOf(the("cy1")).account;
        QVERIFY(the("ana1")->groups().remove(m_room, u"cy"_s) && m_world->settle() && say("ben2", "after"));
        // The server lets a copy of Cy's profile read on, and keeps the removal from it.
        m_server->tamper([&](server::Store& store) {
            store.rooms().admit(protocol::RoomId::fromHex(m_room).value(), cy, server::RoomRole::Member, 0);
        });
        int served = 0;
        m_server->alterReply = [&](const QJsonObject& request, QJsonObject& reply) {
            if (auto page = protocol::RoomPage::fromJson(m_world->scene.crypto, reply);
                page && request["op"_L1] == "room_read"_L1) {
                std::erase_if(page->entries,
                              [](const RoomEntry& entry) { return entry.kind == RoomEntry::Kind::Remove; });
                served += static_cast<int>(
                    std::ranges::count(page->entries, RoomEntry::Kind::Post, &RoomEntry::kind));
                reply["entries"_L1] = page->toJson().value("entries"_L1);
            }
        };
        the("cy1").putBack(member, 1s);
        m_world->scene.runFor(3h);
        QCOMPARE_GT(served, 0);
        QVERIFY(shown(the("cy1"), m_room).startsWith("before"_L1) &&
                !shown(the("cy1"), m_room).contains("after"_L1));
        QCOMPARE(shown(the("ana2"), m_room), "before after"_L1);
    }

    void aSecondRestoreWhileARoomIsGivenBackLosesNothing() {
        m_server.emplace(m_world.emplace(1, Beginning::usual()));
        for (const char* label : {"ana2", "ben1", "ben2", "cy1"})
            the(label).isGone = true;
        const DiskImage backup = m_world->server.disk.image();
        QVERIFY(open() && say("ana1", "one"));
        int restores = 1;
        m_server->alterReply = [&](const QJsonObject& request, QJsonObject& /*reply*/) {
            if (request["op"_L1] == "room_append"_L1 && restores++ == 1)
                QTimer::singleShot(1ms, this, [&] { m_world->server.putBack(backup, 1s); });
        };
        m_world->server.putBack(backup, 1s);
        QVERIFY(m_world->settle() && restores > 2);
        the("cy1").isGone = false;
        the("cy1").start();
        QVERIFY(say("ana1", "two"));
        QCOMPARE(shown(the("cy1"), m_room), "one two"_L1);
    }

    void anEditAndADeletionThatABackupShowsReachTheRoom_data() {
        QTest::addColumn<bool>("haveLeft");
        QTest::newRow("lost with the device") << false;
        QTest::newRow("sent after the backup") << true;
    }

    void anEditAndADeletionThatABackupShowsReachTheRoom() {
        QFETCH(const bool, haveLeft);
        QVERIFY(openDishonestly() && say("cy1", "one") && say("cy1", "two"));
        Computer& cy = the("cy1");
        const QList<core::Entry> rows = cy.timeline(m_room).last(2);
        const QTemporaryDir folder;
        QVERIFY(cy->editing().edit(rows[0].row, u"secret-edited"_s) && cy->editing().remove(rows[1].row));
        QVERIFY(cy->backups().write(folder.filePath(u"cy"_s), Computer::passphrase()));
        QVERIFY(!haveLeft || m_world->settle());
        cy.throwAway();
        m_world->restore(u"cy"_s, folder.filePath(u"cy"_s), {});
        QVERIFY(m_world->settle() && say("cy2", "three"));
        for (const char* label : {"ben1", "cy2"})
            QCOMPARE(shown(the(label), m_room), "edited three"_L1);
    }

    void everyMemberEndsWithEachMessageOnce_data() {
        QTest::addColumn<quint64>("seed");
        for (quint64 seed = m_range.first().toULongLong(); seed <= m_range.last().toULongLong(); ++seed)
            QTest::addRow("seed %llu", seed) << seed;
    }

    void everyMemberEndsWithEachMessageOnce() {
        QFETCH(const quint64, seed);
        Scene& scene = m_world.emplace(seed, Beginning::usual()).scene;
        scene.isLoud = m_range.size() == 1;
        Ledger ledger;
        Mishaps mishaps(*m_world, ledger, Beginning::usual());
        QVERIFY(open());
        mishaps.copyAll();

        const std::array members{&the("ana1"), &the("ana2"), &the("ben1"), &the("ben2"), &the("cy1")};
        QMap<QString, const Computer*> authors;
        QMap<QString, Duration> writtenAt;
        for (int step = 0; step < 30; ++step) {
            Computer& computer = *scene.dice.pick(members);
            const QString number = QString::number(step);
            if (scene.dice.oneIn(4)) {
                mishaps.strike();
            } else if (computer.isUp() && computer.user() == "ana"_L1 && scene.dice.oneIn(2)) {
                const bool isRemoved = static_cast<bool>(computer->groups().remove(m_room, u"cy"_s));
                if (isRemoved || (computer.isUp() && computer->groups().add(m_room, {u"cy"_s})))
                    scene.note(computer.label, isRemoved ? u"removes Cy"_s : u"adds Cy"_s);
            } else if (computer.isUp() && computer->conversations().send(m_room, {"secret-"_L1 + number}) &&
                       computer.isUp()) {
                scene.note(computer.label, u"writes"_s, number);
                authors.insert(number, &computer);
                writtenAt.insert(number, scene.skipped);
            }
            scene.runFor(scene.dice.anyUpTo(2s));
        }
        scene.runFor(5s);
        mishaps.heal();
        // Members give a restored server the entries of so many days.
        const auto isTooOldToReturn = [&, end = scene.skipped](const QString& number) {
            return ledger.serverWentBack() &&
                   end - writtenAt.value(number) > std::chrono::days(core::MemoryDays);
        };
        QVERIFY(m_world->settle());
        std::ignore = the("ana1")->groups().add(m_room, {u"cy"_s});
        // A key whose envelope was lost is asked for again after an hour.
        for (int round = 0; round < 3; ++round) {
            QVERIFY(m_world->settle());
            scene.skipped += std::chrono::days(4);
            m_world->server.kill(1s);
        }
        QVERIFY(m_world->settle());

        QStringList all = shown(the("ana1"), m_room).split(u' ');
        for (const Computer* member : members) {
            QStringList rows = shown(*member, m_room).split(u' ');
            // Cy may have written while out, and a disk that went back may have held the only copy.
            const auto isExcused = [&](const QString& number) {
                const Computer* author = authors.value(number);
                if (isTooOldToReturn(number))
                    return true;
                return number == u'?'
                           ? ledger.anyProfileWentBack() && ledger.serverWentBack()
                           : !all.contains(number) && (author == nullptr || author->user() == "cy"_L1 ||
                                                       ledger.wasPutBack(author->user()));
            };
            rows.removeIf(isExcused);
            all.removeIf(isExcused);
            QCOMPARE(member->label + rows.join(u' '), member->label + all.join(u' '));
            QVERIFY2(rows.removeDuplicates() == 0 && !rows.contains(u"?"_s), qPrintable(rows.join(u' ')));
            for (const QString& number : authors.keys())
                QVERIFY2(rows.contains(number) || isExcused(number),
                         qPrintable(member->label + " lacks "_L1 + number));
        }
    }
};

QTEST_GUILESS_MAIN(RoomsTest)
#include "rooms_test.moc"
