#pragma once

// Messages that are no rows and whose kind this version does not know. They are kept for a version that does.

#include "client/core/timeline/audience.h"

namespace sotto::core::unknown {

using Tx = store::Transaction<store::GroupStore, store::PeerStore, store::SettingStore>;

/// What they are parked under, in the place of a group's id.
inline constexpr ByteView Key("unknown kinds");

/// Its author may write to `audience`. Only one that is not `isHeld` can bar writing. Returns false if too
/// many of theirs are kept already.
bool keep(Tx tx, const Context& context, const Incoming& incoming, const Audience& audience, bool isHeld);
/// One that is kept has to be understood before the user writes there. In a group only an admin's counts, or
/// any member could silence it.
bool barsWriting(Tx tx, const Audience& audience);
/// Erases the one that its author has deleted.
void erase(Tx tx, store::PeerId author, const e2ee::MessageId& id);
/// Erases those whose lifetime is over, counted in whole days from their arrival.
void expire(Tx tx, store::Day today);
/// Removes and returns all of them, once for each version with other kinds.
std::vector<store::ParkedMessage> takeAfterUpgrade(Tx tx, store::Day today);

} // namespace sotto::core::unknown
