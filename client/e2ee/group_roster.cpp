#include "client/e2ee/group_roster.h"

#include "client/e2ee/limits.h"
#include "common/base/encoding.h"
#include "common/protocol/user_name.h"

#include <QSet>

namespace sotto::e2ee {

Stamp Seat::floorOf(protocol::DeviceId device) const {
    const auto found = covered.find(device);
    return std::max(since, found == covered.end() ? 0 : found->second);
}

const Seat* Roster::find(const protocol::AccountId& account) const {
    const auto found =
        std::ranges::find_if(seats, [&](const Seat& seat) { return seat.person.account == account; });
    return found == seats.end() ? nullptr : &*found;
}

Seat* Roster::find(const protocol::AccountId& account) {
    return const_cast<Seat*>(std::as_const(*this).find(account));
}

bool Roster::isAdmin(const protocol::AccountId& account) const {
    const Seat* seat = find(account);
    return seat != nullptr && seat->isAdmin();
}

QByteArray Roster::encode() const {
    Writer writer;
    writer.raw(owner).flag(timerForAdmins).flag(needsUpdate).count(seats.size());
    for (const Seat& seat : seats) {
        writer.raw(seat.person.account).text(seat.person.name).u64(seat.since).u64(seat.adminSince);
        writer.count(seat.covered.size());
        for (const auto& [device, stamp] : seat.covered)
            writer.u32(device).u64(stamp);
    }
    return writer.take();
}

std::optional<Roster> Roster::decode(ByteView encoded) {
    Reader reader(encoded);
    const auto stamp = [&] {
        return static_cast<Stamp>(std::min<std::uint64_t>(reader.u64(), MaxJsonInteger));
    };
    Roster roster{reader.fixed<protocol::AccountId>(), {}, reader.flag(), reader.flag()};
    // The zeros stand for nobody.
    QSet<protocol::AccountId> accounts{protocol::AccountId()};
    for (qsizetype left = reader.count(MaxGroupMembers); left > 0; --left) {
        Seat seat{{reader.fixed<protocol::AccountId>(), reader.text()}, stamp(), stamp()};
        for (qsizetype devices = reader.count(MaxCoveredDevices); devices > 0; --devices) {
            const protocol::DeviceId device = reader.u32();
            seat.covered[device] = stamp();
        }
        if (!protocol::isUserName(seat.person.name) || accounts.contains(seat.person.account))
            return std::nullopt;
        accounts.insert(seat.person.account);
        roster.seats.push_back(std::move(seat));
    }
    return reader.ok() ? std::optional(std::move(roster)) : std::nullopt;
}

} // namespace sotto::e2ee
