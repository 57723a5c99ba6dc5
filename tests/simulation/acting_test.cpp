#include "client/core/api/conversations.h"
#include "client/core/api/editing.h"
#include "client/core/api/rooms.h"
#include "tests/simulation/world/mishaps.h"

#include <QTest>

using namespace sotto;
using namespace sotto::simulation;

/// Ana and Ben, on two devices each, write, forward, ask, vote and delete for themselves under mishaps: in
/// their chat, a group, a room and their notes. SOTTO_SEEDS works as for the seeds' test.
class ActingTest : public QObject {
    Q_OBJECT

    const QStringList m_range = qEnvironmentVariable("SOTTO_SEEDS", u"1-40"_s).split(u'-');
    std::optional<World> m_world;
    QString m_room;
    /// The ids that each user must end with, and those that they must not.
    QMap<QString, QSet<QString>> m_owed;
    QMap<QString, QSet<QString>> m_forgotten;
    /// Deleted by a device that was killed in that call.
    QMap<QString, QSet<QString>> m_inDoubt;

    static QString otherThan(const QString& user) { return user == "ana"_L1 ? u"ben"_s : u"ana"_s; }

    QStringList chatsOf(const QString& user) const {
        return {otherThan(user), Beginning::usual().desk, m_room, user};
    }

    static QList<core::Entry> messagesIn(const Computer& computer, const QString& chat) {
        QList<core::Entry> entries = computer.timeline(chat);
        entries.removeIf([](const core::Entry& entry) {
            return entry.kind != core::EntryKind::Text && entry.kind != core::EntryKind::Poll;
        });
        return entries;
    }

    /// Each message with its votes, by id.
    QMap<QString, QString> shownOn(const Computer& computer) const {
        QMap<QString, QString> shown;
        for (const QString& chat : chatsOf(computer.user())) {
            for (core::Entry& entry : messagesIn(computer, chat)) {
                QString& line = shown[entry.id] +=
                    entry.words() + (entry.forwarded ? " forwarded"_L1 : ""_L1);
                for (core::PollOption& option : entry.options) {
                    option.voters.sort();
                    line += u' ' + option.text + u'=' + option.voters.join(u'+');
                }
            }
        }
        return shown;
    }

    void noteWritten(const Computer& author, const Result<core::Entry>& entry) {
        if (!entry || !author.isUp())
            return;
        m_world->scene.note(author.label, u"writes"_s, entry->id + " in "_L1 + entry->conversation.left(6));
        m_owed[author.user()].insert(entry->id);
        if (entry->conversation != author.user())
            m_owed[otherThan(author.user())].insert(entry->id);
    }

    void noteForgotten(const Computer& computer, const QList<core::Entry>& entries, const Result<>& outcome) {
        for (const core::Entry& entry : outcome || !computer.isUp() ? entries : QList<core::Entry>()) {
            const bool isSure =
                computer.isUp() && !(entry.outgoing && entry.delivery == core::DeliveryState::Sending);
            m_world->scene.note(computer.label, u"forgets"_s, entry.id);
            (isSure ? m_forgotten : m_inDoubt)[computer.user()].insert(entry.id);
        }
    }

    void act(Computer& computer, const QString& number) {
        Dice& dice = m_world->scene.dice;
        const QString chat = dice.pick(chatsOf(computer.user()).first(dice.oneIn(4) ? 4 : 3));
        const QList<core::Entry> entries = messagesIn(computer, chat);
        const core::Entry some = entries.isEmpty() ? core::Entry() : dice.pick(entries);
        const qint64 roll = dice.below(entries.isEmpty() ? 4 : 10);
        if (!some.options.isEmpty() && dice.oneIn(2)) {
            std::ignore = computer->editing().vote(some.row, {static_cast<int>(dice.below(2))});
        } else if (roll < 2) {
            noteWritten(computer,
                        computer->conversations().sendPoll(chat, number, {u"yes"_s, u"no"_s}, true));
        } else if (roll < 5) {
            const auto sent = computer->conversations().send(chat, {u"**%1**"_s.arg(number)}, 0, false,
                                                             core::Markup::Markdown);
            noteWritten(computer, sent ? Result<core::Entry>(sent->first()) : sent.error());
        } else if (roll < 7) {
            noteWritten(computer,
                        computer->conversations().forward(some.row, dice.pick(chatsOf(computer.user()))));
        } else if (roll < 9 || chat == m_room) {
            noteForgotten(computer, {some}, computer->editing().forget({some.row}));
        } else {
            noteForgotten(computer, entries, computer->editing().clear(chat));
        }
    }

public:
    static void initMain() { VirtualTime::install(); }

private Q_SLOTS:
    void cleanup() {
        m_world.reset();
        m_owed = m_forgotten = m_inDoubt = {};
    }

    void allDevicesAgreeAndNothingComesBack_data() {
        QTest::addColumn<quint64>("seed");
        for (quint64 seed = m_range.first().toULongLong(); seed <= m_range.last().toULongLong(); ++seed)
            QTest::addRow("seed %llu", seed) << seed;
    }

    void allDevicesAgreeAndNothingComesBack() {
        QFETCH(const quint64, seed);
        World& world = m_world.emplace(seed, Beginning::usual());
        Scene& scene = world.scene;
        scene.isLoud = m_range.size() == 1;
        Ledger ledger;
        Mishaps mishaps(world, ledger, Beginning::usual());
        world.start();
        QVERIFY(world.settle());
        m_room = world["ana1"]->rooms().create({u"Lunch"_s, {u"ben"_s}})->id;
        QVERIFY(world.settle());
        mishaps.copyAll();

        const std::array devices{&world["ana1"], &world["ana2"], &world["ben1"], &world["ben2"]};
        for (int step = 0; step < 40; ++step) {
            Computer& computer = *scene.dice.pick(devices);
            // What a disk that goes back may cost is the subject of the seeds' test.
            if (scene.dice.oneIn(5) && !ledger.disksMayGoBack)
                mishaps.strike();
            else if (computer.isUp())
                act(computer, QString::number(step));
            scene.runFor(scene.dice.anyUpTo(2s));
        }
        scene.runFor(5s);
        mishaps.heal();
        for (int round = 0; round < 3; ++round) {
            QVERIFY(world.settle());
            scene.skipped += std::chrono::days(4);
            world.server.kill(1s);
        }
        QVERIFY(world.settle());

        for (const Computer* device : devices) {
            const QString user = device->user();
            const QMap<QString, QString> shown = shownOn(*device);
            for (const QString& id : m_owed[user] - m_inDoubt[user])
                QVERIFY2(shown.contains(id) != m_forgotten[user].contains(id),
                         qPrintable(device->label + u' ' + id));
            for (const Computer* other : devices) {
                const QMap<QString, QString> theirs = shownOn(*other);
                for (const auto& [id, line] : shown.asKeyValueRange())
                    QCOMPARE(id + theirs.value(id, other->user() == user ? QString() : line), id + line);
            }
        }
    }
};

QTEST_GUILESS_MAIN(ActingTest)
#include "acting_test.moc"
