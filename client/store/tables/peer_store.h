#pragma once

#include "client/store/tables/table.h"
#include "common/protocol/device_list.h"
#include "common/protocol/team_role.h"

namespace sotto::store {

enum class Relation : std::uint8_t { None, Requested, Pending, Accepted, DeclinedByUs, DeclinedByThem };

/// What an account is to the name that it goes by.
enum class Standing : std::uint8_t {
    /// The key that the name was first seen with, or that the user has trusted since.
    Pinned,
    /// A new key for the name, which the user has yet to trust.
    Candidate,
    Retired,
    /// A member of a group whom the server has not been asked about: no devices, and a name by hearsay.
    Unresolved,
    Self,
};

/// An account: someone else's, or the user's own.
struct Peer {
    PeerId id = 0;
    protocol::AccountId account;
    QString name;
    protocol::DeviceList devices{.number = 0};
    Standing standing = Standing::Pinned;
    Relation relation = Relation::None;
    bool blocked = false;
    bool verified = false;
    /// The server has removed it.
    bool gone = false;
    /// Orders the user's decisions about it among the user's devices.
    qint64 revision = 0;
    /// Where this account's Lamport counter starts in the conversation, which earlier keys may have filled.
    qint64 lamportBase = 0;
    QString displayName;
    qint64 cardRevision = 0;
    /// By the records of a team that the user has adopted. Never Guest or Replaced.
    protocol::TeamRole role = protocol::TeamRole::None;

    /// By the word of the user or of the team, and not only the server's, nothing is for it any more.
    bool isDismissed() const { return standing == Standing::Retired || role == protocol::TeamRole::Removed; }

    /// All but the id.
    QByteArray encode() const;
    static std::optional<Peer> decode(ByteView record);
};

class PeerStore : public Table {
public:
    using Table::Table;

    Peer get(PeerId id);
    std::optional<Peer> find(const protocol::AccountId& account);
    std::optional<Peer> find(const QString& name, Standing standing);
    /// The candidate for `name` if there is one, or else the pinned account.
    std::optional<Peer> newest(const QString& name);
    std::vector<Peer> all(PeerId after = 0);
    /// Ids count up from 1.
    PeerId lastId();

    /// How many accounts have gone by that name.
    qint64 countNamed(const QString& name);
    /// Returns how many were not what they should be.
    int renewNameTags();

    QByteArray avatar(PeerId id);
    /// Records that the user's card of this revision goes to them. False if it has gone already.
    bool noteCardSent(PeerId id, qint64 revision);

private:
    Peer read(const sql::Rows& rows);
};

/// In the core, only model/peers.h has one.
class PeerWriter : public PeerStore {
public:
    using PeerStore::PeerStore;

    /// Sets the id of a new peer.
    void save(Peer& peer);

    /// Also stores its tags, for a new profile key.
    void rewrite(const Peer& peer);
    void setAvatar(PeerId id, ByteView image);
};

} // namespace sotto::store
