#include "server/routing/room_requests.h"

#include "common/protocol/json.h"
#include "common/protocol/requests.h"

namespace sotto::server {
namespace {

using protocol::naturalNumber;
using protocol::RoomId;

constexpr qint64 RoomsPerPage = 1000;
/// More than this is announced, and left for each reader to fetch at their own pace.
constexpr qsizetype LargestRoomEvent = 16 * KiB;

struct RoomListing {
    QJsonObject reply;
    std::vector<RoomId> joined;
};

/// Up to which place that account may read.
qint64 readableEnd(const StoredRoom& room, const RoomSeat& seat, bool isColleague) {
    const bool isForColleagues =
        (room.flags & protocol::OpenRoom) != 0 || room.owner == protocol::AccountId();
    return seat.role != RoomRole::Out || (isColleague && isForColleagues) ? room.last : seat.until;
}

RoomListing listRooms(Store& store, const crypto::Provider& crypto, const protocol::AccountId& asker,
                      const RoomId& after) {
    RoomTable table = store.rooms();
    const bool isColleague = protocol::isColleague(store.team().roleOf(asker));
    std::vector<StoredRoom> rooms = table.list(asker, isColleague, after, RoomsPerPage);
    RoomListing listing;
    if (std::ssize(rooms) == RoomsPerPage)
        listing.reply["next"_L1] = rooms.back().id.toHex();
    if (const auto team = isColleague && after == RoomId() ? store.team().id() : std::nullopt) {
        const RoomId keys = protocol::keyRoomOf(crypto, *team);
        rooms.push_back(table.find(keys).value_or(StoredRoom{keys}));
        listing.joined.push_back(keys);
    }
    const auto removed = table.removedFellowsOf(asker);
    QJsonArray rows;
    for (const StoredRoom& room : rooms) {
        const RoomSeat seat = table.seat(room.id, asker);
        if (seat.role != RoomRole::Out)
            listing.joined.push_back(room.id);
        QJsonArray gone;
        for (const protocol::AccountId& account : removed.values(room.id))
            gone.append(account.toHex());
        rows.append(QJsonObject{
            {u"room"_s, room.id.toHex()},
            {u"mark"_s, protocol::toBase64(table.markAt(room.id, readableEnd(room, seat, isColleague)))},
            {u"flags"_s, room.flags},
            {u"member"_s, seat.role != RoomRole::Out},
            {u"gone"_s, gone}});
    }
    listing.reply["rooms"_L1] = rows;
    return listing;
}

Result<QJsonObject> readRoom(Store& store, const protocol::AccountId& asker, const RoomId& id,
                             const QJsonObject& fields, WallTime now) {
    RoomTable table = store.rooms();
    const auto room = table.find(id);
    const qint64 end =
        room ? readableEnd(*room, table.seat(id, asker), protocol::isColleague(store.team().roleOf(asker)))
             : 0;
    if (end == 0)
        return ErrorCode::UnknownGroup;
    protocol::RoomPage page;
    if (const qint64 before = naturalNumber(fields["before"_L1]); before > 0) {
        table.readBefore(id, std::min(before, end + 1),
                         std::max<qint64>(naturalNumber(fields["count"_L1]), 1), now, page);
        return page.toJson();
    }
    const qint64 after = naturalNumber(fields["after"_L1]);
    if (after > end || table.markAt(id, after) != protocol::fromBase64(fields["mark"_L1]))
        return QJsonObject{{u"went_back"_s, true}};
    const bool isWhole = table.readAfter(id, after, end, fields["changes"_L1].toBool(), now, page);
    const qint64 reached = isWhole ? end : page.entries.back().place;
    QJsonObject reply = page.toJson();
    reply["reached"_L1] = reached;
    reply["mark"_L1] = protocol::toBase64(table.markAt(id, reached));
    reply["more"_L1] = !isWhole;
    return reply;
}

/// One device's, in one room, in batches that a page can hold. What changes who may do what comes alone.
bool areOneSubmission(const protocol::RoomEntries& entries) {
    qsizetype count = 0;
    qsizetype size = 0;
    for (const protocol::RoomEntry& entry : entries) {
        const protocol::RoomEntry& first = entries.front();
        const bool isAlone = entry.changesMembers() || entry.kind == protocol::RoomEntry::Kind::Configure;
        size += entry.size();
        if (std::tie(entry.room, entry.author, entry.signer) !=
                std::tie(first.room, first.author, first.signer) ||
            (isAlone && entries.size() > 1) || ++count > protocol::MaxRoomBatch ||
            size > protocol::MaxRoomBatchSize)
            return false;
        if (!entry.signature.isEmpty())
            count = size = 0;
    }
    return !entries.empty();
}

} // namespace

void RoomRequests::list(const Request& request, const QJsonObject& fields) {
    Session* session = request.session.get();
    const protocol::AccountId asker = session->member().address.account;
    if (!m_subscribers.contains(session)) {
        m_subscribers.insert(session, {++m_lastArrival});
        m_sessions.insert(asker, session);
    }
    request.defer(
        m_node.jobs, Effect::Reads,
        [&crypto = m_node.crypto, asker,
         after = RoomId::fromHex(fields["after"_L1].toString()).value_or(RoomId())](
            Store& store) -> Result<RoomListing> { return listRooms(store, crypto, asker, after); },
        [this, session](const Result<RoomListing>& listing) -> Result<QJsonObject> {
            if (!listing)
                return listing.error();
            if (const auto subscribed = m_subscribers.find(session); subscribed != m_subscribers.end()) {
                for (const RoomId& room : listing->joined) {
                    subscribed->rooms.insert(room);
                    m_readers[room].insert(subscribed->arrival, session);
                }
            }
            QJsonObject reply = listing->reply;
            reply["poll"_L1] = m_node.peers != nullptr;
            return reply;
        });
}

void RoomRequests::read(const Request& request, const QJsonObject& fields) {
    // Its answer is what weighs.
    Request heavy = request;
    heavy.size += protocol::RoomPageSize / 2;
    heavy.defer(
        m_node.jobs, Effect::Reads,
        [asker = request.session->member().address.account, fields, now = m_node.clock.now()](Store& store) {
            return readRoom(store, asker, RoomId::fromHex(fields["room"_L1].toString()).value_or(RoomId()),
                            fields, now);
        },
        std::identity());
}

void RoomRequests::append(const Request& request, const QJsonObject& fields) {
    auto page = protocol::RoomPage::fromJson(m_node.crypto, fields);
    if (!page || page->signers.size() != 1 || !areOneSubmission(page->entries)) {
        request.fail(ErrorCode::Malformed);
        return;
    }
    protocol::RoomSigners signers(m_node.crypto);
    if (!signers.add(page->signers.front().deviceList) ||
        std::ranges::count(signers.authenticate(page->entries), false) > 0) {
        request.fail(ErrorCode::BadSignature);
        return;
    }
    const RoomId room = page->entries.front().room;
    const bool frees = std::ranges::all_of(page->entries, [](const protocol::RoomEntry& entry) {
        return entry.kind == protocol::RoomEntry::Kind::Remove ||
               entry.kind == protocol::RoomEntry::Kind::Dismiss;
    });
    request.defer(
        m_node.jobs, frees ? Effect::Frees : Effect::Adds,
        [&node = m_node, now = m_node.clock.now(),
         submission =
             RoomSubmission{std::move(page->entries), page->signers.front().deviceList,
                            request.session->member().address, naturalNumber(fields["known"_L1]),
                            naturalNumber(fields["team"_L1]), fields["repeat"_L1].toBool()}](Store& store) {
            return appendToRoom(store, node.crypto, submission, node.policy.roomQuota, now);
        },
        [this, room](const Result<RoomGrowth>& growth) -> Result<QJsonObject> {
            if (!growth) {
                m_node.counters.roomAppendsOverQuota += growth.is(ErrorCode::RoomQuota) ? 1 : 0;
                return growth.error();
            }
            if (growth->entries.empty())
                return QJsonObject();
            m_node.counters.roomEntries += std::ssize(growth->entries);
            announce(room, growth->entries, growth->concerned);
            if (m_node.peers != nullptr)
                m_node.peers->spreadRoomNews(room, growth->concerned);
            return QJsonObject{{u"reached"_s, growth->entries.back().place},
                               {u"history"_s, m_node.latestMark().toHex()}};
        });
}

void RoomRequests::announce(const RoomId& room, const protocol::RoomEntries& entries,
                            const std::vector<protocol::AccountId>& concerned) {
    qsizetype size = 0;
    for (const protocol::RoomEntry& entry : entries)
        size += entry.size();
    // On another node, a member may be out before their sessions here have been told.
    const bool goAlong = size > 0 && size <= LargestRoomEvent && m_node.peers == nullptr;
    QJsonObject fields = goAlong ? protocol::RoomPage{entries}.toJson() : QJsonObject();
    fields["room"_L1] = room.toHex();
    const QByteArray grew = protocol::eventFrame(protocol::event::RoomGrew, fields);
    const QMap<quint64, Session*> readers = m_readers.value(room);
    for (const Session* session : readers)
        session->send(grew);
    m_node.counters.roomDeliveries += readers.size() * std::ssize(entries);

    const QByteArray changed = protocol::eventFrame(protocol::event::RoomsChanged);
    for (const protocol::AccountId& account : concerned) {
        for (Session* session : m_sessions.values(account)) {
            Subscriber& subscriber = m_subscribers[session];
            subscriber.rooms.remove(room);
            unsubscribe(subscriber.arrival, room);
            session->send(changed);
        }
    }
}

void RoomRequests::unsubscribe(quint64 arrival, const RoomId& room) {
    const auto readers = m_readers.find(room);
    if (readers != m_readers.end() && readers->remove(arrival) > 0 && readers->isEmpty())
        m_readers.erase(readers);
}

void RoomRequests::closed(Session& session) {
    if (!m_subscribers.contains(&session))
        return;
    const Subscriber subscriber = m_subscribers.take(&session);
    for (const RoomId& room : subscriber.rooms)
        unsubscribe(subscriber.arrival, room);
    m_sessions.remove(session.member().address.account, &session);
}

} // namespace sotto::server
