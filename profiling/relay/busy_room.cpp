#include "profiling/relay/busy_room.h"

#include "profiling/harness/suite.h"
#include "profiling/relay/load.h"

#include <poll.h>

namespace sotto::bench {

using protocol::RoomEntry;

BusyRoom::BusyRoom(const crypto::Provider& crypto, const protocol::InviteLink& invite,
                   const QList<quint16>& ports)
    : m_crypto(crypto) {

    KeyForge forge(crypto);
    RoomEntry addition{.kind = RoomEntry::Kind::Add};
    for (int number = 0; number < Members; ++number) {
        Person person(crypto, forge, u"member%1"_s.arg(number));
        ensure(person.join(invite).isEmpty(), "The server refused a member.");
        if (number > 0)
            addition.people.push_back(person.address().account);
        m_members.push_back({person, RawClient(ports[number % ports.size()], person.credential())});
        m_members.back().client.logIn();
    }
    Member& founder = m_members.front();
    const auto nonce = crypto.randomId<protocol::MessageId>();
    m_room = protocol::roomIdOf(crypto, founder.person.address().account, nonce);
    founder.client.require(protocol::op::RoomAppend,
                           appendFields(founder.person, {.kind = RoomEntry::Kind::Create, .message = nonce}));
    founder.client.require(protocol::op::RoomAppend, appendFields(founder.person, addition));
    for (Member& member : m_members)
        member.client.require(protocol::op::Rooms);
}

void BusyRoom::prepare(int postsEach) {
    for (Member& member : m_members) {
        member.received = 0;
        for (int post = 0; post < postsEach; ++post) {
            const RoomEntry entry{.message = m_crypto.randomId<protocol::MessageId>(),
                                  .body = QByteArray(BodySize, 'x')};
            member.unsent.append(
                protocol::requestFrame(u"1"_s, protocol::op::RoomAppend, appendFields(member.person, entry)));
        }
    }
    m_expected = postsEach * Members;
}

void BusyRoom::run() {
    std::vector<pollfd> sockets;
    for (Member& member : m_members) {
        sockets.push_back({member.client.tls.descriptor(), POLLIN, 0});
        postNext(member);
    }
    while (std::ranges::any_of(m_members, [this](const Member& member) {
        return member.received != m_expected || member.awaitsReply;
    })) {
        ensure(::poll(sockets.data(), sockets.size(), std::chrono::milliseconds(Patience).count()) > 0,
               "A post never arrived.");
        for (std::size_t index = 0; index < sockets.size(); ++index) {
            if (sockets[index].revents != 0)
                read(m_members[index]);
        }
    }
}

void BusyRoom::postOne(int member) {
    RawClient& client = m_members.at(member).client;
    client.tls.queue(m_members.at(member).unsent.takeFirst());
    ensure(client.awaitReply(u"1"_s).contains("reached"_L1), "The server refused a post.");
}

void BusyRoom::readNews() {
    m_readUpTo["room"_L1] = m_room.toHex();
    QStringList requests;
    for (Member& member : m_members) {
        requests.append(member.client.request(protocol::op::RoomRead, m_readUpTo));
        member.client.tls.flush();
    }
    QJsonObject page;
    for (Member& member : m_members) {
        page = member.client.awaitReply(requests.takeFirst());
        ensure(!page["entries"_L1].toString().isEmpty(), "A post never arrived.");
        member.client.events.clear();
    }
    m_readUpTo = {{u"after"_s, page["reached"_L1]}, {u"mark"_s, page["mark"_L1]}};
}

QJsonObject BusyRoom::appendFields(const Person& author, RoomEntry entry) {
    entry.room = m_room;
    entry.lamport = ++m_lamport;
    entry.key = m_key;
    author.signEntry(entry);
    QJsonObject fields = protocol::RoomPage{{entry}, {{author.list.encoded, author.name}}}.toJson();
    fields["known"_L1] = 2;
    return fields;
}

void BusyRoom::postNext(Member& member) {
    member.awaitsReply = !member.unsent.isEmpty();
    if (member.awaitsReply)
        member.client.tls.queue(member.unsent.takeFirst());
    member.client.tls.flush();
}

/// It parses no event, or one core could not keep up. One without a post would be too short.
void BusyRoom::read(Member& member) {
    TlsClient& tls = member.client.tls;
    tls.fill();
    ensure(tls.isOpen(), "The server closed a connection under load.");
    ByteView rest = tls.input;
    while (const auto frame = valueOf(protocol::peekFrame(rest, protocol::MaxFrameSize))) {
        if (frame->type == protocol::FrameType::Reply) {
            ensure(frame->body.contains("reached"), "The server refused a post.");
            postNext(member);
        } else if (frame->body.size() > BodySize) {
            ++member.received;
        }
        rest = rest.sliced(frame->wireSize());
    }
    tls.input.remove(0, tls.input.size() - rest.size());
}

} // namespace sotto::bench
