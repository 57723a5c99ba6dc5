#pragma once

#include "client/e2ee/message.h"
#include "common/protocol/device_list.h"

namespace sotto::e2ee {

struct GroupPerson {
    protocol::AccountId account;
    /// As the change's author knew them.
    QString name;
};

/// One signed step in a group's history.
struct GroupChange {
    enum class Kind : std::uint8_t { Create = 1, Add, Remove, Leave, Rename, Promote, Demote };

    Kind kind = Kind::Create;
    /// For Create, the creator and then the first members; for Add, the new ones; for Rename, nobody;
    /// otherwise the one person concerned.
    std::vector<GroupPerson> people;
    /// The record holds only a salted hash of it, so that a new member need not be shown earlier titles.
    /// Empty if it was withheld.
    QString title;

    /// Zero in a Create, whose own id is the group's.
    GroupId group;
    /// The latest changes that its author knew.
    std::vector<ChangeId> parents;
    protocol::DeviceAddress author;
    qint64 lamport = 0;
    WallTime time{};

    // sign(), parse() and verify() set these.
    ChangeId id;
    GroupChangesBody::Item encoded;

    /// `devices` is the author's list, which goes into the record so that anyone can verify it, at any time.
    void sign(const crypto::Provider& crypto, const protocol::DeviceList& devices,
              const crypto::RsaPrivateKey& deviceKey);
    /// For a record that was verified before it was stored.
    static Result<GroupChange> parse(const crypto::Provider& crypto, const GroupChangesBody::Item& encoded);
    /// Checks that `author` signed it; whether they had the right is for GroupLog.
    static Result<GroupChange> verify(const crypto::Provider& crypto, const GroupChangesBody::Item& encoded);

    bool setsTitle() const { return kind == Kind::Create || kind == Kind::Rename; }
    bool isRevocation() const { return kind == Kind::Remove || kind == Kind::Leave || kind == Kind::Demote; }
    bool concerns(const protocol::AccountId& account) const;
};

} // namespace sotto::e2ee
