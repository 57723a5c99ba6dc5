#pragma once

#include <cstdint>

namespace sotto::protocol {

/// Stored by number. From Colleague on, each has the rights of those before it.
enum class TeamRole : std::uint8_t {
    /// There is no team, or the account is from before it.
    None,
    Guest,
    Removed,
    Colleague,
    Admin,
    Owner,
};

constexpr bool isColleague(TeamRole role) {
    return role >= TeamRole::Colleague;
}

} // namespace sotto::protocol
