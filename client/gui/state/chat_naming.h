#pragma once

#include "client/core/api/types.h"

namespace sotto::gui {

/// Whether the display name and picture that someone chose are shown. Not until the user has accepted them.
bool showsCard(const core::Contact& contact);
/// A group's title, a contact's display name, or else the user name; safe to set among other words.
QString titleOf(const core::Chat& chat);
/// Both names, for where it matters who someone is.
QString labelOf(const QString& name, const QString& displayName,
                core::Namesake namesake = core::Namesake::Present);
bool canWriteTo(const core::Chat& chat);
/// Also in a room where only admins write.
bool canReactIn(const core::Chat& chat);

int memberCountOf(const core::Group& group);

WallTime wallNow();

} // namespace sotto::gui
