#pragma once

// A profile's contacts, groups and history as records of an archive, for a backup or a new device. It never
// holds ratchet state, prekeys or the outbox.

#include "client/core/enrol/archive.h"
#include "client/core/model/context.h"

namespace sotto::core {

enum class SnapshotUse : std::uint8_t {
    Link,
    Restore,
    /// For writing: as Restore, without the files that the server keeps anyway.
    Recovery,
};

/// The kept files come last, as far as the archive stays within `budget` bytes. Returns how many of them were
/// left out for damage.
/// A backup outlasts every timer, so it holds nothing of a disappearing message.
qint64 writeSnapshot(store::Transaction<store::AmendmentStore, store::ConversationStore, store::GroupStore,
                                        store::MessageStore, store::PeerStore, store::SettingStore>
                         tx,
                     const Context& context, RecordSink& archive, SnapshotUse use,
                     qint64 budget = std::numeric_limits<qint64>::max());
/// Into a profile that has no conversation yet. A restore fails if the disk has no room for a file, of which
/// the backup may be the last copy. A link leaves that file out.
Result<> readSnapshot(store::Transaction<> tx, const Context& context, ArchiveReader& archive,
                      SnapshotUse use);

} // namespace sotto::core
