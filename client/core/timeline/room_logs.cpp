#include "client/core/timeline/room_logs.h"

#include "client/core/model/peers.h"
#include "client/e2ee/labels.h"
#include "common/protocol/json.h"
#include "common/protocol/user_name.h"

namespace sotto::core {
namespace {

e2ee::TeamFacts factsOf(const Context& context, TeamLog& log) {
    e2ee::TeamFacts facts{log.status.isAdopted && log.id(), log.status.isGuest || log.id(),
                          context.account.address.account, log.status.isGuest};
    if (!facts.isKnown)
        return facts;
    facts.keyRoom = protocol::keyRoomOf(context.crypto, log.id().value());
    facts.size = log.status.size;
    facts.colleagues.reserve(log.people().size());
    facts.everColleagues.reserve(log.people().size());
    for (const auto& [account, person] : log.people().asKeyValueRange()) {
        if (protocol::isColleague(person.role))
            facts.colleagues.insert(account);
        if (person.role >= protocol::TeamRole::Admin)
            facts.admins.insert(account);
        if (protocol::isOut(person.role))
            facts.out.insert(account);
        if (log.hasBeenOut(account)) {
            facts.everOut.insert(account);
            facts.removals.add(account);
        }
        // A guest who is removed has no name in the records.
        if (!person.name.isEmpty())
            facts.everColleagues.insert(account);
    }
    // Whoever was put out twice counts twice.
    facts.removals.count = log.removalCount();
    for (const auto& [key, invite] : log.invites().asKeyValueRange()) {
        if (invite.state == protocol::TeamInvite::State::Open)
            facts.invites.insert({key.bytes}, {invite.inviter, invite.expires});
        else
            facts.closedInvites.add({key.bytes});
    }
    return facts;
}

} // namespace

QByteArray RoomCursor::encode() const {
    Writer writer;
    writer.u64(place)
        .bytes(mark)
        .flag(isReading)
        .u64(oldest)
        .flag(wantsPage)
        .u64(checkedFrom)
        .u64(newsFrom)
        .u64(quietUntil.count());
    writer.raw(lastOwn.id)
        .u64(lastOwn.place)
        .raw(missingKey)
        .u64(changeCount)
        .u64(teamSize)
        .u64(droppedDevices);
    return writer.u64(askedAt.count()).take();
}

RoomCursor RoomCursor::decode(ByteView record) {
    Reader reader(record);
    const auto number = [&] { return static_cast<qint64>(reader.u64() % protocol::MaxJsonInteger); };
    return {number(),
            reader.bytes().toByteArray(),
            reader.flag(),
            number(),
            reader.flag(),
            number(),
            number(),
            WallTime(number()),
            {reader.fixed<protocol::EntryId>(), number()},
            reader.fixed<crypto::Digest>(),
            number(),
            number(),
            number(),
            WallTime(number())};
}

void RoomCursor::forgetHistory() {
    oldest = checkedFrom = newsFrom = place + 1;
    wantsPage = true;
}

QJsonObject RoomDescription::toJson() const {
    return {{u"title"_s, title},
            {u"topic"_s, topic},
            {u"picture"_s, protocol::toBase64(picture)},
            {u"source"_s, source}};
}

RoomDescription RoomDescription::fromJson(const QJsonObject& json) {
    const auto fit = [&](QLatin1StringView name, bool (*isFit)(const QString&)) {
        const QString text = json[name].toString();
        return isFit(text) ? text : QString();
    };
    const QByteArray picture = protocol::fromBase64(json["picture"_L1]);
    return {fit("title"_L1, e2ee::isLabel), fit("topic"_L1, isTopic),
            picture.size() <= e2ee::MaxAvatarSize ? picture : QByteArray(), fit("source"_L1, e2ee::isLabel)};
}

bool RoomDescription::isTopic(const QString& text) {
    const QList<uint> characters = text.toUcs4();
    return text.isValidUtf16() && characters.size() <= MaxTopicLength &&
           std::ranges::none_of(characters, [](uint character) {
               const QChar::Category category = QChar::category(character);
               return category == QChar::Other_Control || category == QChar::Separator_Line ||
                      category == QChar::Separator_Paragraph;
           });
}

QJsonObject Room::bodyOf(const RoomEntry& change) {
    const auto json = keys.open(change);
    return json ? protocol::parseJsonObject(json->view()).value_or(QJsonObject()) : QJsonObject();
}

RoomDescription Room::description() {
    const RoomEntry* latest = log->state().description;
    return latest != nullptr ? RoomDescription::fromJson(bodyOf(*latest)) : RoomDescription();
}

const std::shared_ptr<const e2ee::TeamFacts>& RoomLogs::team(Tx tx) {
    const TeamStatus status = TeamStatus::load(tx);
    const QByteArray revision =
        Writer().u64(status.size).flag(status.isAdopted).flag(status.isGuest).raw(status.digest).take();
    if (revision != m_teamRevision) {
        m_team = std::make_shared<e2ee::TeamFacts>(factsOf(m_context, m_teamCache.log(tx)));
        m_teamRevision = revision;
    }
    return m_team;
}

std::optional<Room> RoomLogs::find(Tx tx, const RoomId& id) {
    auto view = protocol::isRoomId(id) ? GroupView::find(tx, id) : std::nullopt;
    if (!view || !view->room)
        return std::nullopt;
    Room room{*view, cursorOf(tx, view->conversation), nullptr, e2ee::RoomKeys(m_context.crypto)};
    const store::Conversation conversation = tx.conversations().get(view->conversation);
    room.clearedLamport = conversation.clearedLamport;
    room.clearedAt = conversation.clearedAt;
    room.keys.add(tx.settings().get(keysSetting(room.conversation())).view());
    team(tx);
    // After a rollback, the view names another revision.
    if (const Cached* cached = m_cached.object(room.conversation());
        cached != nullptr && cached->revision == view->revision) {
        room.log = cached->log;
        room.log->follow(m_team);
        return room;
    }
    reload(tx, room);
    m_cached.insert(room.conversation(), new Cached{view->revision, room.log});
    return room;
}

void RoomLogs::reload(Tx tx, Room& room) {
    forget(room);
    room.log = std::make_shared<e2ee::RoomLog>(room.view.id, team(tx));
    for (const store::RoomRecord& record :
         tx.rooms().all(room.conversation(), store::RoomRecord::Kind::Change))
        room.log->add(entryOf(record));
}

Room RoomLogs::findOrAdd(Tx tx, const RoomId& id) {
    if (auto known = find(tx, id))
        return std::move(*known);
    // Its messages name no state of it: their entries do.
    const GroupView view{.id = id,
                         .conversation = tx.conversations().findOrAdd(id.toHex()).id,
                         .heads = {id},
                         .timerForAdmins = true,
                         .revision = m_context.crypto.randomId<e2ee::MessageId>(),
                         .room = GroupView::Room()};
    view.save(tx);
    saveCursor(tx, view.conversation, {.droppedDevices = m_context.self(tx).devices.droppedCount()});
    return store::soundValue(find(tx, id));
}

std::optional<Room> RoomLogs::keyRoom(Tx tx) {
    const auto facts = team(tx);
    return facts->colleagues.contains(m_context.account.address.account)
               ? std::optional(findOrAdd(tx, facts->keyRoom))
               : std::nullopt;
}

RoomCursor RoomLogs::cursorOf(Tx tx, qint64 conversation) {
    return RoomCursor::decode(tx.settings().get(cursorSetting(conversation)).view());
}

void RoomLogs::saveCursor(Tx tx, qint64 conversation, const RoomCursor& cursor) {
    tx.settings().set(cursorSetting(conversation), cursor.encode());
}

void RoomLogs::saveKeys(Tx tx, const Room& room) {
    tx.settings().set(keysSetting(room.conversation()), room.keys.encode().view());
}

void RoomLogs::save(Tx tx, Room& room) {
    room.view.revision = m_context.crypto.randomId<e2ee::MessageId>();
    room.view.save(tx);
    saveCursor(tx, room.conversation(), room.cursor);
    m_cached.insert(room.conversation(), new Cached{room.view.revision, room.log});
}

store::RoomRecord RoomLogs::recordOf(Tx tx, qint64 conversation, const RoomEntry& entry) {
    const auto kind = entry.isChange() ? store::RoomRecord::Kind::Change : store::RoomRecord::Kind::Content;
    return {.tag = tx.rooms().tagOf(conversation, kind, entry.id),
            .conversation = conversation,
            .kind = kind,
            .place = entry.place,
            .value = Writer().u64(entry.storedAt.count()).bytes(entry.header).bytes(entry.signature).take(),
            .body = entry.body};
}

RoomEntry RoomLogs::entryOf(const crypto::Provider& crypto, const store::RoomRecord& record) {
    Reader reader(record.value);
    const WallTime storedAt(reader.u64());
    RoomEntry entry = store::soundValue(RoomEntry::parse(crypto, reader.bytes()));
    entry.signature = reader.bytes().toByteArray();
    entry.body = record.body;
    entry.place = std::max<qint64>(record.place, 0);
    entry.storedAt = storedAt;
    return entry;
}

std::optional<protocol::RoomPage::Signer> RoomLogs::signerOf(Tx tx, const Room& room,
                                                             const crypto::Digest& hash) {
    const auto record =
        tx.rooms().find(tx.rooms().tagOf(room.conversation(), store::RoomRecord::Kind::Signer, hash));
    if (!record)
        return std::nullopt;
    Reader reader(record->value);
    return protocol::RoomPage::Signer{reader.bytes().toByteArray(), reader.text()};
}

QString RoomLogs::nameIn(Tx tx, Room& room, const protocol::AccountId& account, const RoomEntry* entry) {
    if (const auto peer = tx.peers().find(account))
        return peer->name;
    return claimedNameIn(tx, room, account, entry);
}

QString RoomLogs::claimedNameIn(Tx tx, Room& room, const protocol::AccountId& account,
                                const RoomEntry* entry) {
    const RoomEntry* source = entry != nullptr ? entry : room.log->standingOf(account).origin;
    if (source != nullptr && source->author.account == account) {
        room.names.insert(account,
                          signerOf(tx, room, source->signer).value_or(protocol::RoomPage::Signer()).name);
    } else if (source != nullptr && !room.names.contains(account) && room.keys.has(source->key)) {
        const QJsonArray names = room.bodyOf(*source)["names"_L1].toArray();
        for (qsizetype index = 0; index < std::ssize(source->people); ++index)
            room.names.insert(source->people[index], names.at(index).toString());
    }
    const QString name = room.names.value(account);
    return protocol::isUserName(name) && tx.peers().countNamed(name) == 0 ? name : placeholderName(account);
}

store::Peer RoomLogs::peerIn(Tx tx, Room& room, const protocol::AccountId& account, const RoomEntry* entry) {
    if (auto peer = tx.peers().find(account))
        return std::move(*peer);
    return peers::addStranger(tx, account, nameIn(tx, room, account, entry));
}

const store::Peer& RoomLogs::authorOf(Tx tx, Room& room, const RoomEntry& entry) {
    const protocol::AccountId& account = entry.author.account;
    if (!room.authors.contains(account))
        room.authors.emplace(account, peerIn(tx, room, account, &entry));
    return room.authors.at(account);
}

Group RoomLogs::describe(Tx tx, Room& room) {
    Group group = room.view.describe(tx, m_context);
    if (room.log->state().description == nullptr)
        return group;
    group.members.clear();
    group.gone.clear();
    const e2ee::Roster& roster = room.log->state().roster;
    for (const e2ee::Seat& seat : roster.seats) {
        const protocol::AccountId& account = seat.person.account;
        const auto peer = tx.peers().find(account);
        if (!peer)
            group.members.append(
                {nameIn(tx, room, account), {}, seat.isAdmin(), Namesake::Present, account == roster.owner});
        else if (!peer->isDismissed())
            (peer->gone ? group.gone : group.members)
                .append({peer->name, peer->displayName, seat.isAdmin(), namesakeOf(tx, *peer),
                         account == roster.owner});
    }
    return group;
}

} // namespace sotto::core
