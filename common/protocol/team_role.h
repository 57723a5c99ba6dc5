#pragma once

#include <cstdint>

namespace sotto::protocol {

/// Stored by number. From Colleague on, each has the rights of those before it.
enum class TeamRole : std::uint8_t {
    /// There is no team, or the account is from before it.
    None,
    Guest,
    Removed,
    /// As Removed, but that their recovery link brings them back.
    Replaced,
    Colleague,
    Admin,
    Owner,
};

constexpr bool isOut(TeamRole role) {
    return role == TeamRole::Removed || role == TeamRole::Replaced;
}

constexpr bool isColleague(TeamRole role) {
    return role >= TeamRole::Colleague;
}

} // namespace sotto::protocol
