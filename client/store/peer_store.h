#pragma once

#include "client/store/table.h"
#include "common/protocol/device_list.h"

namespace sotto::store {

enum class Relation : std::uint8_t { None, Requested, Pending, Accepted, DeclinedByUs, DeclinedByThem };

/// What an account is to the name that it goes by.
enum class Standing : std::uint8_t {
    /// The key that the name was first seen with, or that the user has trusted since.
    Pinned,
    /// A new key for the name, which the user has yet to trust.
    Candidate,
    Retired,
};

/// Another account.
struct Peer {
    PeerId id = 0;
    protocol::AccountId account;
    QString name;
    protocol::DeviceList devices;
    Standing standing = Standing::Pinned;
    Relation relation = Relation::None;
    bool blocked = false;
    bool verified = false;
    /// Where this account's Lamport counter starts in the conversation, which earlier keys may have filled.
    qint64 lamportBase = 0;
};

class PeerStore : public Table {
public:
    using Table::Table;

    Peer get(PeerId id);
    std::optional<Peer> find(const protocol::AccountId& account);
    std::optional<Peer> find(const QString& name, Standing standing);
    /// The candidate for `name` if there is one, or else the pinned account.
    std::optional<Peer> newest(const QString& name);

    /// Sets the id of a new peer.
    void save(Peer& peer);

private:
    Peer read(const sql::Rows& rows);
};

} // namespace sotto::store
