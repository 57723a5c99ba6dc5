#include "profiling/harness/timing.h"
#include "profiling/relay/person.h"
#include "profiling/relay/phases.h"
#include "profiling/relay/process_meter.h"

#include <poll.h>

namespace sotto::bench {
namespace {

using protocol::RoomEntry;

constexpr int RoomMembers = 100;
constexpr int RoomRounds = 3;

/// A room whose members are all connected. Each post is signed and appended by itself.
class BusyRoom {
public:
    BusyRoom(const crypto::Provider& crypto, const SottoSubject& server) : m_crypto(crypto) {
        const protocol::InviteLink invite = server.invite(RoomMembers);
        KeyForge forge(crypto);
        RoomEntry addition{.kind = RoomEntry::Kind::Add};
        for (int number = 0; number < RoomMembers; ++number) {
            Person person(crypto, forge, u"member%1"_s.arg(number));
            ensure(person.join(invite).isEmpty(), "The server refused a member.");
            if (number > 0)
                addition.people.push_back(person.address().account);
            m_members.push_back({person, RawClient(server.port(), person.credential())});
            m_members.back().client.logIn();
        }
        Member& founder = m_members.front();
        const auto nonce = crypto.randomId<protocol::MessageId>();
        m_room = protocol::roomIdOf(crypto, founder.person.address().account, nonce);
        founder.client.require(
            protocol::op::RoomAppend,
            appendFields(founder.person, {.kind = RoomEntry::Kind::Create, .message = nonce}));
        founder.client.require(protocol::op::RoomAppend, appendFields(founder.person, addition));
        for (Member& member : m_members)
            member.client.require(protocol::op::Rooms);
    }

    /// Signing would hold up the load, so it comes first.
    void prepare(int postsEach) {
        for (Member& member : m_members) {
            member.received = 0;
            for (int post = 0; post < postsEach; ++post) {
                const RoomEntry entry{.message = m_crypto.randomId<protocol::MessageId>(),
                                      .body = QByteArray(BodySize, 'x')};
                member.unsent.append(protocol::requestFrame(u"1"_s, protocol::op::RoomAppend,
                                                            appendFields(member.person, entry)));
            }
        }
        m_expected = postsEach * RoomMembers;
    }

    /// Each posts again once its last is stored. Returns when all have every post.
    void run() {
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

private:
    struct Member {
        Person person;
        RawClient client;
        QByteArrayList unsent;
        bool awaitsReply = false;
        int received = 0;
    };

    QJsonObject appendFields(const Person& author, RoomEntry entry) {
        entry.room = m_room;
        entry.lamport = ++m_lamport;
        entry.key = m_key;
        author.signEntry(entry);
        QJsonObject fields = protocol::RoomPage{{entry}, {{author.list.encoded, author.name}}}.toJson();
        fields["known"_L1] = 2;
        return fields;
    }

    static void postNext(Member& member) {
        member.awaitsReply = !member.unsent.isEmpty();
        if (member.awaitsReply)
            member.client.tls.queue(member.unsent.takeFirst());
        member.client.tls.flush();
    }

    /// It parses no event, or one core could not keep up. One without a post would be too short.
    static void read(Member& member) {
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

    const crypto::Provider& m_crypto;
    std::vector<Member> m_members;
    protocol::RoomId m_room;
    crypto::Digest m_key = m_crypto.randomId<crypto::Digest>();
    qint64 m_lamport = 0;
    int m_expected = 0;
};

} // namespace

void measureRoom(const RelayPlan& plan) {
    const Population nobody(plan.crypto, 0, 0);
    const SottoSubject server(nobody, plan.serverCore);
    BusyRoom room(plan.crypto, server);
    const int postsEach = std::max(plan.scaled(2000) / RoomMembers, 1);
    const double deliveries = static_cast<double>(postsEach) * RoomMembers * RoomMembers;
    Samples rates;
    Samples costs;
    for (int round = 0; round < RoomRounds; ++round) {
        room.prepare(postsEach);
        const double cpuBefore = cpuSeconds(server.processId());
        rates.push_back(deliveries / secondsFor([&] { room.run(); }));
        costs.push_back((cpuSeconds(server.processId()) - cpuBefore) * 1e6 / deliveries);
    }
    reportSpread(plan.report, u"room.deliveries_per_s"_s, rates, u"1/s"_s, u"100 members, all posting"_s);
    plan.report.figure(u"room.delivery_cpu_us"_s, median(costs), u"us"_s, u"the server's"_s);
}

} // namespace sotto::bench
