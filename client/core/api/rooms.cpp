#include "client/core/api/rooms.h"

#include "client/core/api/persona.h"
#include "client/core/rooms/room_sync.h"
#include "client/e2ee/labels.h"
#include "client/text/names.h"
#include "common/protocol/json.h"

#include <QJsonDocument>

namespace sotto::core {
namespace {

using RoomChange = RoomEntry::Kind;
using RoomPlans = Result<std::vector<RoomDraft>>;

QByteArray compactJson(const QJsonObject& object) {
    return QJsonDocument(object).toJson(QJsonDocument::Compact);
}

bool isRoomTitle(const QString& title) {
    return !text::isBlank(title) && e2ee::isLabel(title.trimmed());
}

std::uint8_t flagOf(Rooms::Setting setting) {
    switch (setting) {
    case Rooms::Setting::OnlyAdminsPost: return protocol::OnlyAdminsPost;
    case Rooms::Setting::Archived: return protocol::ArchivedRoom;
    case Rooms::Setting::Default: return protocol::DefaultRoom;
    default: return protocol::OnlyAdminsCallAll;
    }
}

std::optional<protocol::AccountId> memberNamed(store::Transaction<store::PeerStore> tx, Room& room,
                                               const QString& name) {
    if (const auto peer = tx.peers().newest(name); peer && room.log->standingOf(peer->account).isIn)
        return peer->account;
    for (const e2ee::Seat& seat : room.log->state().roster.seats) {
        if (RoomLogs::nameIn(tx, room, seat.person.account) == name)
            return seat.person.account;
    }
    return std::nullopt;
}

} // namespace

Rooms::Rooms(const Context& context, RoomLogs& logs, RoomDrafts& drafts, RoomReader& reader, RoomSync& sync,
             Changes& changes)
    : m_context(context), m_logs(logs), m_drafts(drafts), m_reader(reader), m_sync(sync), m_changes(changes) {
}

Result<Room> Rooms::named(Tx tx, const QString& id) {
    const auto parsed = RoomId::fromHex(id.trimmed());
    if (parsed && !protocol::isRoomId(*parsed) && GroupView::named(tx, id))
        return ErrorCode::NotARoom;
    auto room = parsed ? m_logs.find(tx, *parsed) : std::nullopt;
    if (!room || room->log->isKeyRoom())
        return Error{ErrorCode::UnknownGroup, id};
    return std::move(*room);
}

Result<Group> Rooms::create(const Plan& plan) {
    if (!isRoomTitle(plan.title))
        return ErrorCode::BadTitle;
    return m_context.profile.write([&](Tx tx) -> Result<Group> {
        const protocol::AccountId& self = m_context.account.address.account;
        const auto team = m_logs.team(tx);
        if (TeamStatus::load(tx).isGuest || (plan.isOpen && !team->colleagues.contains(self)))
            return ErrorCode::RoomsNeedATeam;
        const RoomDraft creation{
            .kind = RoomChange::Create,
            .message = m_context.crypto.randomId<e2ee::MessageId>(),
            .flags = static_cast<std::uint8_t>((plan.isOpen ? protocol::OpenRoom : 0) |
                                               (plan.isDefault ? protocol::DefaultRoom : 0)),
            .body =
                compactJson(RoomDescription{.title = plan.title.trimmed(), .source = plan.source}.toJson())};
        Room room = m_logs.findOrAdd(tx, protocol::roomIdOf(m_context.crypto, self, creation.message));
        const RoomPlans additions = additionsOf(tx, room, plan.names);
        if (!additions)
            return additions.error();
        // It can be written to before the server has heard of it.
        room.view.membership = Membership::Member;
        room.view.title = plan.title.trimmed();
        room.view.owner = self;
        room.view.seats = {{{self, m_context.account.name}, true}};
        room.view.room = {.flags = creation.flags, .memberCount = 1};
        m_logs.save(tx, room);
        tx.conversations().advance(room.conversation(), 1, 1);
        m_drafts.add(tx, room.view, creation);
        for (const RoomDraft& addition : *additions)
            m_drafts.add(tx, room.view, addition);
        m_changes.noteGroup(tx, room.view.id.toHex());
        return room.view.describe(tx, m_context);
    });
}

Result<Group> Rooms::find(const QString& id) {
    return m_context.profile.read([&](Tx tx) -> Result<Group> {
        auto room = named(tx, id);
        if (!room || !room->view.membership)
            return Error{ErrorCode::UnknownGroup, id};
        return m_logs.describe(tx, *room);
    });
}

Result<QList<Group>> Rooms::list() {
    return m_context.profile.read([this](Tx tx) -> Result<QList<Group>> {
        QList<Group> rooms;
        for (const store::Conversation& conversation : tx.conversations().all()) {
            if (auto room = isRoomId(conversation.name) ? named(tx, conversation.name) : ErrorCode::NotARoom;
                room && room->view.isOpen())
                rooms.append(m_logs.describe(tx, *room));
        }
        return rooms;
    });
}

void Rooms::browse(const Callback<QList<Group>>& done) {
    m_sync.browse([this, done](const Result<QList<RoomId>>& ids) {
        done(!ids ? ids.error() : m_context.profile.read([&](Tx tx) -> Result<QList<Group>> {
            QList<Group> rooms;
            for (const RoomId& id : *ids) {
                const auto view = GroupView::find(tx, id);
                if (view && view->isRoomWith(protocol::OpenRoom) && view->membership != Membership::Member &&
                    !view->title.isEmpty())
                    rooms.append(view->describe(tx, m_context));
            }
            std::ranges::sort(rooms, [](const Group& one, const Group& other) {
                return one.title.localeAwareCompare(other.title) < 0;
            });
            return rooms;
        }));
    });
}

Result<> Rooms::join(const QString& id) {
    return change(id, {.kind = RoomChange::Join, .insists = true});
}

Result<> Rooms::visit(const QString& id) {
    return m_context.profile.write([&](Tx tx) -> Result<> {
        auto room = named(tx, id);
        if (!room || !room->view.isRoomWith(protocol::OpenRoom))
            return room ? Error{ErrorCode::RoomNotOpen, {}} : room.error();
        m_reader.visit(tx, *room);
        return {};
    });
}

void Rooms::fetchOlder(const QString& id, int count, const Callback<bool>& done) {
    const auto known = m_context.profile.read([&](Tx tx) { return GroupView::named(tx, id); });
    if (known && known->room)
        m_sync.fetchOlder(known->id, count, done);
    else
        QTimer::singleShot(0, &m_sync, [done] { done(false); });
}

std::optional<Error> Rooms::takeRefusal(const QString& id) {
    return m_sync.takeRefusal(RoomId::fromHex(id.trimmed()).value_or(RoomId()));
}

Result<QByteArray> Rooms::picture(const QString& id) {
    return m_context.profile.read([&](Tx tx) -> Result<QByteArray> {
        auto room = named(tx, id);
        return room && room->view.membership != Membership::Invited ? room->description().picture
                                                                    : QByteArray();
    });
}

Result<Group> Rooms::change(const QString& id, const Plans& plans) {
    return m_context.profile.write([&](Tx tx) -> Result<Group> {
        auto room = named(tx, id);
        const RoomPlans drafts = room ? plans(tx, *room) : room.error();
        if (!drafts)
            return drafts.error();
        const bool isBeingCreated = room->view.isOpen() && room->log->state().description == nullptr;
        for (const RoomDraft& draft : *drafts) {
            if (room->view.membership == Membership::Invited && draft.kind != RoomChange::Leave)
                return Error{ErrorCode::GroupInvitationOpen, room->view.id.toHex()};
            if (const auto allowed = isBeingCreated ? Result<>() : checkDraft(m_context, *room, draft);
                !allowed)
                return allowed.error();
            m_drafts.add(tx, room->view, draft);
        }
        return room->view.describe(tx, m_context);
    });
}

Result<> Rooms::change(const QString& id, const RoomDraft& draft) {
    const auto changed = change(id, [&](Tx /*tx*/, Room&) -> RoomPlans { return std::vector{draft}; });
    return changed ? Result<>() : changed.error();
}

Result<> Rooms::describe(const QString& id, QLatin1StringView field, const QString& value) {
    return change(id, {.kind = RoomChange::Describe, .body = compactJson({{field, value}})});
}

Result<Group> Rooms::rename(const QString& id, const QString& title) {
    const Result<> renamed =
        isRoomTitle(title) ? describe(id, "title"_L1, title.trimmed()) : ErrorCode::BadTitle;
    return renamed ? find(id) : renamed.error();
}

Result<> Rooms::setTopic(const QString& id, const QString& topic) {
    return RoomDescription::isTopic(topic.trimmed()) ? describe(id, "topic"_L1, topic.trimmed())
                                                     : ErrorCode::BadTopic;
}

Result<> Rooms::setPicture(const QString& id, const QByteArray& image) {
    const auto clean = Persona::asAvatar(image);
    return clean ? describe(id, "picture"_L1, protocol::toBase64(*clean)) : clean.error();
}

Result<> Rooms::set(const QString& id, Setting setting, bool on) {
    return change(id, {.kind = RoomChange::Configure,
                       .flags = on ? flagOf(setting) : std::uint8_t{0},
                       .mask = flagOf(setting)});
}

Result<> Rooms::setLifetime(const QString& id, std::chrono::seconds lifetime) {
    return change(id, {.kind = RoomChange::Configure, .lifetime = lifetime});
}

RoomPlans Rooms::additionsOf(Tx tx, Room& room, const QStringList& names) {
    std::vector<store::Peer> newcomers;
    QSet<protocol::AccountId> chosen;
    for (const QString& name : names) {
        auto peer = peerNamed(tx, m_context, name);
        if (!peer || awaitsTrust(*peer) || peer->isDismissed())
            return !peer ? peer.error()
                         : Error{awaitsTrust(*peer) ? ErrorCode::KeyChanged : ErrorCode::UnknownUser,
                                 peer->name};
        if (room.log->standingOf(peer->account).isIn)
            return Error{ErrorCode::AlreadyAMember, peer->name};
        if (!chosen.contains(peer->account))
            chosen.insert(newcomers.emplace_back(std::move(*peer)).account);
    }
    if (std::max(room.view.room.value().memberCount, 1) + chosen.size() > protocol::MaxRoomMembers)
        return ErrorCode::RoomFull;
    std::vector<RoomDraft> drafts;
    for (qsizetype first = 0; first < chosen.size(); first += protocol::MaxAddedToRoom) {
        RoomDraft& addition = drafts.emplace_back(RoomChange::Add);
        QJsonArray listed;
        for (const store::Peer& peer :
             std::span(newcomers).subspan(first, std::min(protocol::MaxAddedToRoom, chosen.size() - first))) {
            addition.people.push_back(peer.account);
            listed.append(peer.name);
        }
        addition.body = compactJson({{u"names"_s, listed}});
    }
    return drafts;
}

Result<Group> Rooms::add(const QString& id, const QStringList& names) {
    return change(id, [&](Tx tx, Room& room) {
        return names.isEmpty() ? ErrorCode::NameEmpty : additionsOf(tx, room, names);
    });
}

Result<Group> Rooms::setRank(const QString& id, const QString& name, Rank rank) {
    const QString wanted = name.trimmed().toLower();
    if (rank == Rank::Out && wanted == m_context.account.name)
        return leave(id);
    return change(id, [&](Tx tx, Room& room) -> RoomPlans {
        const auto account = memberNamed(tx, room, wanted);
        if (!account)
            return Error{ErrorCode::NotAMember, wanted};
        constexpr std::array Kinds{RoomChange::Remove, RoomChange::Demote, RoomChange::Promote,
                                   RoomChange::HandOver};
        std::vector drafts{RoomDraft{
            .kind = Kinds.at(static_cast<std::size_t>(rank)), .people = {*account}, .body = wanted.toUtf8()}};
        // So that the next writer need not wait for one.
        if (rank == Rank::Out)
            drafts.push_back({RoomChange::Key});
        return drafts;
    });
}

Result<Group> Rooms::leave(const QString& id) {
    return change(id, [this](Tx tx, Room& room) -> RoomPlans {
        std::vector<RoomDraft> drafts;
        if (const auto heir =
                room.view.owner == m_context.account.address.account ? room.view.successor(tx) : std::nullopt)
            drafts.push_back(
                {.kind = RoomChange::HandOver, .people = {heir->account}, .body = heir->name.toUtf8()});
        drafts.push_back({RoomChange::Leave});
        return drafts;
    });
}

} // namespace sotto::core
