#pragma once

#include "client/e2ee/message.h"

#include <map>

namespace sotto::e2ee {

struct GroupPerson {
    protocol::AccountId account;
    /// As the change's author knew them.
    QString name;
};

struct Seat {
    GroupPerson person;
    /// The stamps of the changes that added them and that made them an admin. Zero for no admin.
    Stamp since = 0;
    Stamp adminSince = 0;
    /// For each of their devices, the stamp of its last change that the checkpoint has taken in.
    std::map<protocol::DeviceId, Stamp> covered;

    bool isAdmin() const { return adminSince > 0; }
    /// No change of that device up to this stamp is news.
    Stamp floorOf(protocol::DeviceId device) const;
};

/// Who is in a group, and with which rights. A checkpoint carries one.
struct Roster {
    protocol::AccountId owner;
    /// Oldest first. The owner's is an admin's, unless they have left.
    std::vector<Seat> seats;
    bool timerForAdmins = false;
    /// It holds a rule that only a later version knows.
    bool needsUpdate = false;

    const Seat* find(const protocol::AccountId& account) const;
    Seat* find(const protocol::AccountId& account);
    bool isAdmin(const protocol::AccountId& account) const;

    QByteArray encode() const;
    static std::optional<Roster> decode(ByteView encoded);
};

} // namespace sotto::e2ee
