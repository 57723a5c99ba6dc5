#include "client/e2ee/room_log.h"

#include <QRandomGenerator>
#include <QTest>

using namespace sotto;
using namespace sotto::e2ee;
using protocol::AccountId;
using Kind = RoomEntry::Kind;

/// What members, and a server that makes some up, can do with the changes of an open room that Ana created.
class RoomLogTest : public QObject {
    Q_OBJECT

    static constexpr AccountId Ana{{1}};
    static constexpr AccountId Ben{{2}};
    static constexpr AccountId Cy{{3}};
    static constexpr AccountId Dan{{4}};
    static constexpr protocol::EntryId Creation{{1}};

    std::shared_ptr<TeamFacts> m_team;
    std::optional<RoomLog> m_log;

    /// One that is backdated claims to follow the creation alone.
    void append(const AccountId& author, Kind kind, const std::vector<AccountId>& people = {},
                bool isBackdated = false) {
        const auto place = static_cast<std::uint8_t>(m_log->changes().size() + 1);
        m_log->add({.kind = kind,
                    .author = {author, 1},
                    .lamport = isBackdated ? 2 : place,
                    .key = {{place}},
                    .people = people,
                    .parents = isBackdated ? std::vector{Creation} : m_log->state().heads,
                    .flags = protocol::OpenRoom,
                    .id = {{place}},
                    .place = place});
    }

    bool isIn(const AccountId& account) { return m_log->standingOf(account).isIn; }

    static auto summaryOf(RoomLog& log) {
        const RoomLog::State& state = log.state();
        const auto idOf = [](const RoomEntry* entry) {
            return entry != nullptr ? entry->id : protocol::EntryId();
        };
        Writer people;
        for (const Seat& seat : state.roster.seats)
            people.raw(seat.person.account).u64(seat.since).u64(seat.adminSince);
        for (const AccountId& account : {Ana, Ben, Cy, Dan}) {
            const RoomLog::Standing one = log.standingOf(account);
            people.flag(one.isIn).flag(one.isAdmin).flag(one.wasAdmin).flag(one.isVouchedFor);
            people.raw(idOf(one.origin)).u64(one.outAt).u64(one.demotedAt);
        }
        return std::tuple(people.take(), state.roster.owner, state.counting, state.heads, state.missing,
                          idOf(state.description), idOf(state.configuration), state.flags, idOf(state.key),
                          state.keyIsFresh, state.hasGuest, state.toDismiss);
    }

private Q_SLOTS:
    void init() {
        m_team = std::make_shared<TeamFacts>(TeamFacts{.isKnown = true, .exists = true});
        m_team->colleagues = m_team->everColleagues = {Ana, Ben, Cy};
        m_log.emplace(RoomId{{9}}, m_team);
        append(Ana, Kind::Create);
    }

    void onlyAColleagueJoins() {
        append(Ben, Kind::Join);
        append(Dan, Kind::Join);
        append(Ben, Kind::Add, {Dan});
        QVERIFY(isIn(Ben) && !isIn(Dan) && !m_log->mayGiveKeysTo(Dan));
    }

    void anAdminWhoBackdatesTheirLeavingUndoesNoRemoval() {
        append(Ana, Kind::Add, {Ben, Dan});
        append(Ana, Kind::Promote, {Ben});
        append(Ben, Kind::Remove, {Dan});
        append(Ben, Kind::Leave, {}, true);
        QVERIFY(!isIn(Ben) && !isIn(Dan));
    }

    void aBackdatedDismissalOfTheOwnerChoosesNoHeirAndUndoesNothing() {
        m_team->everOut = m_team->out = {Ana};
        append(Ana, Kind::Add, {Ben, Cy, Dan});
        append(Ana, Kind::Promote, {Cy});
        append(Ana, Kind::Remove, {Dan});
        append(Ben, Kind::Dismiss, {Ana}, true);
        QVERIFY(m_log->state().roster.owner == Cy && isIn(Ben) && !isIn(Dan));
    }

    void aGuestSharesNoKeyWithSomeoneWhomTheServerMayHaveMadeUp() {
        *m_team = {.exists = true, .user = Dan};
        append(Ana, Kind::Add, {Dan, Cy});
        append(Ben, Kind::Join);
        append(Ben, Kind::Key);
        QVERIFY(isIn(Ben) && !m_log->mayGiveKeysTo(Ben) && m_log->mayGiveKeysTo(Cy));
        QVERIFY(m_log->state().key->id == Creation);
    }

    void aSecondCreationOpensNoPrivateRoom() {
        const RoomEntry open = m_log->changes().front();
        const RoomEntry closed{
            .kind = Kind::Create, .author = open.author, .lamport = 1, .time = WallTime(5), .id = {{99}}};
        for (const auto& order : {std::array{open, closed}, std::array{closed, open}}) {
            m_log.emplace(RoomId{{9}}, m_team);
            for (const RoomEntry& creation : order)
                m_log->add(creation);
            append(Ben, Kind::Join);
            QVERIFY(isIn(Ana) && !isIn(Ben) && !m_log->mayRead(Ben));
        }
    }

    void aSecondCreationUndoesNoDeparture() {
        append(Ben, Kind::Join);
        append(Ana, Kind::HandOver, {Ben});
        append(Ana, Kind::Leave);
        m_log->add({.kind = Kind::Create, .author = {Ana, 1}, .lamport = 100, .flags = protocol::OpenRoom});
        QVERIFY(isIn(Ben) && !isIn(Ana));
    }

    void aKeyIsStaleOnceAGuestIsOut() {
        append(Ana, Kind::Add, {Dan});
        QVERIFY(m_log->state().keyIsFresh);
        append(Ana, Kind::Remove, {Dan});
        append(Ana, Kind::Key, {}, true);
        QVERIFY(!m_log->state().keyIsFresh);
        append(Ana, Kind::Key);
        QVERIFY(m_log->state().keyIsFresh);
    }

    void aKeyIsWrappedOnceForTheFirstEntryOfAnOpenInvitesInviter() {
        const AccountId invite{{7}};
        const crypto::Digest key{{8}};
        m_team->invites.insert(invite, {Ana, WallTime(10)});
        const auto add = [&](const AccountId& author, Kind kind, const QByteArray& extra) {
            m_log->add({.kind = kind,
                        .author = {author, 1},
                        .key = key,
                        .people = {invite},
                        .extra = extra,
                        .id = {{static_cast<std::uint8_t>(m_log->changes().size() + 1)}}});
        };
        add(Ben, Kind::Invite, "Ben's");
        add(Ana, Kind::Invite, "the invite's");
        add(Ana, Kind::Invite, "a thief's");
        QVERIFY(m_log->invitesLacking(key, WallTime(9)) == (RoomLog::Invites{{invite, "the invite's"}}));
        QVERIFY(m_log->invitesLacking(key, WallTime(10)).empty());
        add(Ben, Kind::Wrap, {});
        add(Ana, Kind::Invite, "a thief's");
        QVERIFY(m_log->invitesLacking(key, WallTime(9)).empty());
        QCOMPARE(m_log->invitesLacking({{9}}, WallTime(9)).size(), 1U);
    }

    void aLogThatGrowsAgreesWithOneThatIsReadAtOnce() {
        QRandomGenerator dice(1);
        const auto oneIn = [&](int times) { return dice.bounded(times) == 0; };
        // Owners and admins must get to act.
        const auto anyone = [&] {
            return oneIn(3) ? m_log->state().roster.owner : std::array{Ana, Ben, Cy, Dan}[dice.bounded(4)];
        };
        for (int run = 0; run < 3000; ++run) {
            init();
            for (int place = 2; place < 30; ++place) {
                const auto near = [&] { return static_cast<std::uint8_t>(dice.bounded(place + 2)); };
                const auto kind = static_cast<Kind>(
                    dice.bounded(static_cast<int>(Kind::Create), static_cast<int>(Kind::Invite)));
                const bool namesSomeone =
                    kind >= Kind::Add && kind <= Kind::HandOver && kind != Kind::Join && kind != Kind::Leave;
                m_log->add(
                    {.kind = kind,
                     .author = {anyone(), 1},
                     .lamport = oneIn(15) ? near() + 1 : place,
                     .people = namesSomeone ? std::vector{anyone()} : std::vector<AccountId>(),
                     .parents = oneIn(10) ? std::vector{protocol::EntryId{{near()}}} : m_log->state().heads,
                     .flags = protocol::OpenRoom,
                     .id = {{static_cast<std::uint8_t>(place)}},
                     .place = oneIn(20) ? near() : place});
                if (oneIn(4)) {
                    m_team = std::make_shared<TeamFacts>(*m_team);
                    m_team->isKnown = !oneIn(8);
                    m_team->exists = m_team->isKnown || oneIn(2);
                    std::array{&m_team->colleagues, &m_team->everColleagues, &m_team->everOut,
                               &m_team->out}[dice.bounded(4)]
                        ->insert(anyone());
                    m_log->follow(m_team);
                }
                RoomLog whole(RoomId{{9}}, m_team);
                for (const RoomEntry& change : m_log->changes())
                    whole.add(change);
                QVERIFY2(summaryOf(*m_log) == summaryOf(whole),
                         qPrintable(QString::asprintf("run %d, place %d", run, place)));
            }
        }
    }
};

QTEST_GUILESS_MAIN(RoomLogTest)
#include "room_log_test.moc"
