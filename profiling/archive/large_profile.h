#pragma once

#include "common/base/secret.h"
#include "profiling/harness/suite.h"

namespace sotto::bench {

struct LargeProfileSize {
    qint64 messages = 500'000;
    /// One in ten is a group.
    int chats = 200;
};

// Words that stand nowhere else in a large profile.
/// In every message whose number, from 0, is a multiple of OccasionalWordInterval.
inline constexpr QStringView OccasionalWord = u"Zürich";
inline constexpr qint64 OccasionalWordInterval = 1000;
/// In the oldest message alone.
inline constexpr QStringView OldestWord = u"Ærøskøbing";

/// Writes the profile of "ana" after years in a newsroom into `folder`, through the real stores: chats of
/// very different sizes, several scripts, replies, files, reactions and edits. It is the same history every
/// time. Unless she has joined one in that folder, her server is a closed port on loopback. The others have
/// no devices. Failures throw.
void buildLargeProfile(const crypto::Provider& provider, const QString& folder, const SecretBytes& passphrase,
                       const LargeProfileSize& size = {});

} // namespace sotto::bench
