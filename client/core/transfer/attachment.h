#pragma once

#include "client/core/model/context.h"
#include "client/core/model/file_places.h"

namespace sotto::core {

/// How long a kept copy is trusted before it is read again.
inline constexpr std::chrono::days CopyCheckInterval{30};

/// A message that offers a file, with what this device knows about that.
struct Attachment {
    using Tx = store::Transaction<store::AttachmentStore, store::MessageStore>;

    store::StoredAttachment record;
    Entry entry;
    bool held = false;

    /// Nothing unless that row offers a file. If no record is stored yet, it gets a fresh one.
    static std::optional<Attachment> at(Tx tx, const Context& context, qint64 row);
    static store::StoredAttachment recordOf(Tx tx, const Entry& entry);
    /// Visits all, oldest first, whether or not they have been indexed. It writes nothing.
    static void forEach(Tx tx, const Context& context, const std::function<void(const Attachment&)>& visit);

    const e2ee::FileBody& body() const { return entry.file.value(); }
    FileStatus status(const Context& context, std::chrono::seconds retention) const;
    ListedFile describe(const Context& context, std::chrono::seconds retention) const;
};

/// Edits the record of that row in a transaction of its own, unless its message has gone.
Result<> changeAttachment(const Context& context, qint64 row,
                          const std::function<void(store::StoredAttachment&)>& edit);
void markKept(const Context& context, store::StoredAttachment& record);

/// Gives each file message a stored record, a slice of the history at a time. It goes by the rows alone, so
/// it finds them however they came: by mail, in an archive, or under an earlier release.
class AttachmentIndexer {
public:
    using Tx = store::Transaction<store::AttachmentStore>;

    explicit AttachmentIndexer(const Context& context) : m_context(context) {}

    /// Whether it has come to the last row.
    Result<bool> advance();

private:
    const Context& m_context;
    qint64 m_row = 0;
};

} // namespace sotto::core
