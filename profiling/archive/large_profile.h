#pragma once

#include "common/base/secret.h"
#include "profiling/harness/suite.h"

namespace sotto::bench {

struct LargeProfileSize {
    qint64 messages = 500'000;
    /// One in ten is a group.
    int chats = 200;

    /// One message in so many has the OccasionalWord, the oldest first: one in 1,000, and 500 at most.
    qint64 occasionalInterval() const { return std::max<qint64>(1000, messages / 500); }
};

// Words that stand nowhere else in a large profile.
inline constexpr QStringView OccasionalWord = u"Zürich";

/// In the oldest message alone.
inline constexpr QStringView OldestWord = u"Ærøskøbing";

/// Writes the profile of "ana" after years in a newsroom into `folder`, through the real stores: chats of
/// very different sizes, several scripts, replies, files, reactions and edits. It is the same history every
/// time. Unless she has joined one in that folder, her server is a closed port on loopback. The others have
/// no devices. Failures throw.
void buildLargeProfile(const crypto::Provider& provider, const QString& folder, const SecretBytes& passphrase,
                       const LargeProfileSize& size = {});

/// Builds the index for searching, as a client does by itself, and gives the seconds that it took.
double buildIndex(const crypto::Provider& provider, const QString& folder, const SecretBytes& passphrase);

} // namespace sotto::bench
