// A newsroom's year in fast time. SOTTO_NEWSROOM=PEOPLE,DAYS plays another size than the quick one.

#include "client/core/api/account_recovery.h"
#include "client/core/api/conversations.h"
#include "client/core/api/groups.h"
#include "client/core/api/rooms.h"
#include "client/core/api/team.h"
#include "client/core/api/wording.h"
#include "common/protocol/frame.h"
#include "tests/simulation/world/world.h"

#include <QTest>

#include <sys/resource.h>

#include <ctime>
#include <filesystem>

namespace sotto::simulation {
namespace {

constexpr int MostInARoom = 14;
constexpr int PostsEachDay = 2;
/// The pauses between a day's posts come to half of this, whatever their number.
constexpr Duration WritingTime = 16s;
/// The events that come once a month in a year are spread over any number of days.
constexpr int Months = 12;

void tellCost(const char* when) {
    rusage usage{};
    ::getrusage(RUSAGE_SELF, &usage);
    qInfo("%s: %ld s of CPU so far, and at most %ld MiB", when, usage.ru_utime.tv_sec + usage.ru_stime.tv_sec,
          usage.ru_maxrss / 1024);
}

/// The server's disk is too large for an image in memory.
void copy(const Disk& from, Disk& to) {
    to.replaceWith({});
    std::filesystem::copy(from.path().toStdString(), to.path().toStdString(),
                          std::filesystem::copy_options::recursive);
}

/// The CPU time of one kind of work, and how much of that was done.
struct Effort {
    std::clock_t time = 0;
    qint64 units = 0;

    void charge(const std::function<void()>& work) {
        time -= std::clock();
        work();
        time += std::clock();
    }

    void tell(const char* unit) const {
        if (units > 0)
            qInfo("%6lld µs for each of %lld %s", time * 1'000'000 / CLOCKS_PER_SEC / units, units, unit);
    }
};

/// The oldest is the founder, who stays.
class Newsroom {
public:
    Newsroom(int people, int days) : m_people(people), m_days(days) {}

    void open() {
        m_world.start();
        Computer& founder = m_world.join(newName());
        settle();
        await([&](const auto& done) { founder->team().found(u"Gazette"_s, done); });
        enrol(founder);
        m_founding.charge([this] { hire(m_people - 1); });
        m_founding.units = qint64{m_people - 1} * std::ssize(m_world.present());
        for (int number = 0; number < m_people * 3 / 4; ++number)
            openRoom(number);
        settle();
        m_founding.tell("first joins, times the devices");
    }

    void live() {
        std::optional<Disk> backup;
        for (int day = 0; day < m_days; ++day) {
            m_world.scene.skipped += 24h;
            const bool isMonthEnd = (day + 1) * Months / m_days > day * Months / m_days;
            if (day == m_days / 2) {
                copy(m_world.server.disk, backup.emplace());
            } else if (day == (m_days / 2) + 2) {
                m_world.server.kill(1min);
                m_world.scene.runFor(1s);
                copy(*backup, m_world.server.disk);
                backup.reset();
                count(u"restores of the server"_s);
                settle();
            } else if (isMonthEnd && !backup) {
                m_staffing.charge([this] { changeStaff(); });
            }
            m_writing.charge([this] { spendDay(); });
            if (isMonthEnd) {
                tellCost(qPrintable(u"day %1"_s.arg(day + 1)));
                m_staffing.tell("changes of staff, times the devices");
                m_writing.tell("texts, times their readers");
            }
        }
        endHolidays();
        settle();
    }

    /// Each device has all that was written to its user, once and in the order in which the others have it.
    QStringList audit() {
        QStringList faults;
        for (auto& [id, room] : m_rooms) {
            QStringList longest;
            std::vector<std::pair<QString, QStringList>> views;
            for (Computer* device : m_world.present()) {
                if (!room.since.contains(device->user()))
                    continue;
                fetchAll(*device, id);
                const QStringList shown = rowsOf(*device, id);
                faults += differences(*device, shown, room.texts.sliced(room.since[device->user()]));
                if (membersOf(*device, id) != room.since.keys())
                    faults.append(device->label + " has other members"_L1);
                longest = shown.size() > longest.size() ? shown : longest;
                views.emplace_back(device->label, shown);
            }
            for (const auto& [label, shown] : views) {
                if (commonTo(shown, longest) != commonTo(longest, shown))
                    faults.append(label + " has another order"_L1);
            }
        }
        for (const auto& [pair, texts] : m_chats) {
            for (const auto& [user, other] : {pair, std::pair(pair.second, pair.first)}) {
                for (const Computer* device : devicesOf(user))
                    faults += differences(*device, rowsOf(*device, other), texts);
            }
        }
        for (const Computer* device : m_world.present()) {
            const auto team = (*device)->team().info();
            if (!team || team->members.size() != m_staff.size())
                faults.append(device->label + " has another team"_L1);
        }
        if (m_world.scene.watch.reusedNonces > 0)
            faults.append(u"a nonce was used twice"_s);
        return faults;
    }

    QMap<QString, qint64> tally;

private:
    struct Colleague {
        Computer* primary = nullptr;
        QString recoveryLink;
    };

    struct Room {
        QString owner;
        QStringList texts;
        /// Its members, each with how many texts there were when they came.
        QMap<QString, qsizetype> since;
    };

    void count(const QString& what, qint64 times = 1) { tally[what] += times; }
    QString newName() { return u"p%1x"_s.arg(m_hired++, 4, 10, QChar(u'0')); }
    Computer& founder() { return *m_staff.first().primary; }
    Dice& dice() { return m_world.scene.dice; }

    template <typename T>
    static T must(Result<T> outcome) {
        if (!outcome)
            qFatal("%s", qUtf8Printable(core::describe(outcome.error())));
        return *std::move(outcome);
    }

    void settle() {
        if (m_world.settle())
            return;
        // What follows tells who is offline, or who goes on talking.
        for (Computer* device : m_world.present()) {
            if (!device->isOnline())
                qWarning("%s is offline", qPrintable(device->label));
        }
        qWarning() << m_world.scene.tally;
        for (Cable& cable : m_world.exchange.cables) {
            if (cable.up.isOpen() && cable.up.receiver)
                cable.up.receiver = [&cable, pass = cable.up.receiver](const QByteArray& frame) {
                    if (frame.size() > protocol::FrameHeaderSize)
                        qWarning() << cable.owner.label << frame.left(100);
                    pass(frame);
                };
        }
        m_world.scene.runFor(40s);
        qFatal("It never settles.");
    }

    template <typename T = std::monostate>
    T await(const std::type_identity_t<std::function<void(core::Callback<T>)>>& start) {
        std::optional<Result<T>> outcome;
        start([&](const Result<T>& answer) { outcome.emplace(answer); });
        if (!m_world.scene.runUntil([&] { return outcome.has_value(); }, 10min))
            qFatal("There is no answer.");
        return must(*outcome);
    }

    std::vector<Computer*> devicesOf(const QString& user) {
        std::vector<Computer*> devices = m_world.present();
        std::erase_if(devices, [&](const Computer* device) { return device->user() != user; });
        return devices;
    }

    /// Of those who are at work.
    QString anyone() {
        const QStringList names = m_staff.keys();
        for (;;) {
            if (QString name = dice().pick(names); !m_staff[name].primary->isGone)
                return name;
        }
    }

    QString anyoneButTheFounder() {
        for (;;) {
            if (QString name = anyone(); name != founder().user())
                return name;
        }
    }

    void enrol(Computer& primary) {
        const QString link =
            await<QString>([&](const auto& done) { primary->recovery().draftLink({}, false, done); });
        await([&](const auto& done) { primary->recovery().activateLink(done); });
        m_staff.insert(primary.user(), {&primary, link});
    }

    void hire(int people) {
        std::vector<Computer*> newcomers;
        for (; people > 0; --people) {
            const QString name = newName();
            newcomers.push_back(&m_world.join(
                name, await<QString>([&](const auto& done) { founder()->team().invite(name, 24h, done); })));
            count(u"joins"_s);
        }
        settle();
        for (Computer* newcomer : newcomers)
            enrol(*newcomer);
        for (Computer* newcomer : newcomers) {
            if (dice().oneIn(4)) {
                m_world.link(*newcomer);
                m_world.scene.runFor(10s);
                count(u"linked devices"_s);
            }
        }
        settle();
    }

    void openRoom(int number) {
        Room room{anyone()};
        for (qint64 left = 3 + dice().below(MostInARoom - 3); left > 0; --left)
            room.since.insert(anyone(), 0);
        room.since.remove(room.owner);
        const core::Rooms::Plan plan{u"Room %1"_s.arg(number), room.since.keys(), number % 3 != 0};
        room.since.insert(room.owner, 0);
        m_rooms.emplace(must((*m_staff[room.owner].primary)->rooms().create(plan)).id, room);
    }

    /// Someone comes into a room, or leaves it, or is removed.
    void changeRoom(const QString& id, Room& room) {
        if (!m_staff.contains(room.owner) || m_staff[room.owner].primary->isGone)
            return;
        Computer& owner = *m_staff[room.owner].primary;
        const QString name = dice().oneIn(2) ? anyone() : dice().pick(room.since.keys());
        Computer& subject = *m_staff[name].primary;
        if (name == room.owner || subject.isGone)
            return;
        if (!room.since.contains(name)) {
            must(owner->groups().add(id, {name}));
            room.since.insert(name, room.texts.size());
        } else {
            must(dice().oneIn(2) ? owner->groups().remove(id, name) : subject->groups().leave(id));
            room.since.remove(name);
        }
        count(u"changes of a room's members"_s);
    }

    void endHolidays() {
        for (Computer* device : std::exchange(m_onHoliday, {})) {
            device->isGone = false;
            device->start();
        }
    }

    /// For each 40 people, one leaves, one joins, one loses a laptop and two go away until the next time.
    void changeStaff() {
        endHolidays();
        settle();
        const int share = (m_people + 39) / 40;
        for (int turn = 0; turn < share; ++turn) {
            dismiss(anyoneButTheFounder());
            loseLaptop(anyoneButTheFounder());
        }
        hire(share);
        m_staffing.units += 3 * qint64{share} * std::ssize(m_world.present());
        for (int turn = 0; turn < 2 * share; ++turn) {
            for (Computer* device : devicesOf(anyoneButTheFounder())) {
                device->throwAway();
                m_onHoliday.push_back(device);
            }
            count(u"holidays"_s);
        }
        m_world.scene.runFor(1s);
    }

    void dismiss(const QString& name) {
        await([&](const auto& done) { founder()->team().remove(name, done); });
        settle();
        m_staff.remove(name);
        for (auto& [id, room] : m_rooms)
            room.since.remove(name);
        std::erase_if(m_rooms, [](const auto& room) { return room.second.since.isEmpty(); });
        count(u"leaves"_s);
    }

    /// In the morning, after the night's backup.
    void loseLaptop(const QString& name) {
        Colleague& colleague = m_staff[name];
        await([&](const auto& done) { (*colleague.primary)->recovery().backUpNow(done); });
        colleague.primary->throwAway();
        colleague.primary =
            &m_world.recover(name, colleague.recoveryLink, {}, [] { qFatal("A recovery failed."); });
        settle();
        count(u"lost laptops"_s);
    }

    void spendDay() {
        const qint64 first = dice().below(std::ssize(m_rooms));
        for (int change = 0; change < (m_people + 39) / 40; ++change) {
            auto& [id, room] = *std::next(m_rooms.begin(), (first + change) % std::ssize(m_rooms));
            changeRoom(id, room);
        }
        settle();
        write();
        settle();
    }

    void write() {
        for (int post = 0; post < PostsEachDay * m_people; ++post) {
            auto& [id, room] = *std::next(m_rooms.begin(), dice().below(std::ssize(m_rooms)));
            const QString author = dice().pick(room.since.keys());
            const QString other = dice().pick(room.since.keys());
            const std::vector<Computer*> devices = devicesOf(author);
            if (devices.empty())
                continue;
            const QString text =
                u"Text %1, about as long as most that people write at work."_s.arg(++m_written);
            const bool isDirect = other != author && dice().oneIn(5);
            must((*dice().pick(devices))->conversations().send(isDirect ? other : id, {text}));
            (isDirect ? m_chats[std::minmax(author, other)] : room.texts).append(text);
            count(u"texts"_s);
            m_writing.units += isDirect ? 2 : room.since.size();
            m_world.scene.runFor(dice().anyUpTo(WritingTime / (PostsEachDay * m_people)));
        }
    }

    void fetchAll(Computer& device, const QString& room) {
        while (await<bool>([&](const auto& done) { device->rooms().fetchOlder(room, 1000, done); })) {
        }
    }

    /// A row that stands for something missing shows as "?".
    static QStringList rowsOf(const Computer& device, const QString& conversation) {
        QStringList rows;
        for (const core::Entry& entry : device.timeline(conversation)) {
            if (entry.kind == core::EntryKind::Text)
                rows.append(entry.text);
            else if (entry.kind == core::EntryKind::Lost || entry.kind == core::EntryKind::Damaged ||
                     entry.kind == core::EntryKind::Unsupported)
                rows.append(u"?"_s);
        }
        return rows;
    }

    static QStringList membersOf(const Computer& device, const QString& room) {
        QStringList names;
        for (const core::Member& member : must(device->groups().find(room)).members)
            names.append(member.name);
        names.sort();
        return names;
    }

    static QStringList commonTo(QStringList texts, const QStringList& others) {
        const QSet<QString> known(others.begin(), others.end());
        texts.removeIf([&](const QString& text) { return !known.contains(text); });
        return texts;
    }

    static QStringList differences(const Computer& device, QStringList shown, const QStringList& due) {
        const qsizetype gaps = shown.removeAll(u"?"_s);
        const qsizetype doubled = shown.removeDuplicates();
        const qsizetype missing = due.size() - commonTo(due, shown).size();
        if (gaps + doubled + missing == 0)
            return {};
        return {u"%1 lacks %2 of %3 texts, doubles %4 and has %5 gaps"_s.arg(device.label)
                    .arg(missing)
                    .arg(due.size())
                    .arg(doubled)
                    .arg(gaps)};
    }

    const int m_people;
    const int m_days;
    World m_world{1, {}};
    int m_hired = 0;
    int m_written = 0;
    Effort m_founding;
    Effort m_staffing;
    Effort m_writing;
    QMap<QString, Colleague> m_staff;
    std::map<QString, Room> m_rooms;
    std::map<std::pair<QString, QString>, QStringList> m_chats;
    std::vector<Computer*> m_onHoliday;
};

} // namespace

class NewsroomTest : public QObject {
    Q_OBJECT

public:
    static void initMain() {
        qputenv("QTEST_FUNCTION_TIMEOUT", QByteArray::number(std::chrono::milliseconds(24h).count()));
        VirtualTime::install();
    }

private Q_SLOTS:
    void allAgreeAtTheEnd() {
        const QStringList size = qEnvironmentVariable("SOTTO_NEWSROOM", u"8,12"_s).split(u',');
        QVERIFY2(size.first().toInt() >= 8 && size.last().toInt() >= Months,
                 "It takes 8 people and 12 days.");
        Newsroom newsroom(size.first().toInt(), size.last().toInt());
        newsroom.open();
        tellCost("opened");
        newsroom.live();
        tellCost("lived");
        const QStringList faults = newsroom.audit();
        tellCost("audited");
        for (const auto& [what, count] : newsroom.tally.asKeyValueRange())
            qInfo("%8lld %s", count, qPrintable(what));
        QVERIFY2(faults.isEmpty(), qPrintable(faults.join("; "_L1)));
        QCOMPARE(newsroom.tally.size(), 8);
    }
};

} // namespace sotto::simulation

QTEST_GUILESS_MAIN(sotto::simulation::NewsroomTest)
#include "newsroom_test.moc"
