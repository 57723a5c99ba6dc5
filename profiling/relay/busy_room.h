#pragma once

#include "profiling/relay/person.h"

namespace sotto::bench {

/// A room whose members are all connected. Each post is signed and appended by itself.
class BusyRoom {
public:
    static constexpr int Members = 100;

    /// They take turns among `ports`.
    BusyRoom(const crypto::Provider& crypto, const protocol::InviteLink& invite, const QList<quint16>& ports);

    /// Signing would hold up the load, so it comes first.
    void prepare(int postsEach);
    /// On one server, whose events carry the posts. Each posts again once its last is stored. Returns when
    /// all have every post.
    void run();

    // In a cluster, whose events only say that there is something to read.
    void postOne(int member);
    void readNews();

private:
    struct Member {
        Person person;
        RawClient client;
        QByteArrayList unsent;
        bool awaitsReply = false;
        int received = 0;
    };

    QJsonObject appendFields(const Person& author, protocol::RoomEntry entry);
    static void postNext(Member& member);
    static void read(Member& member);

    const crypto::Provider& m_crypto;
    std::vector<Member> m_members;
    protocol::RoomId m_room;
    crypto::Digest m_key = m_crypto.randomId<crypto::Digest>();
    qint64 m_lamport = 0;
    int m_expected = 0;
    QJsonObject m_readUpTo;
};

} // namespace sotto::bench
