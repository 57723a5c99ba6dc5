#pragma once

#include "client/store/tables/attachment_store.h"

#include <map>

namespace sotto::store {

using FileKey = Secret<32, struct FileKeyRole>;

/// A file that is not all on the server yet, and the message that it will become.
struct StoredUpload {
    QString to;
    QString name;
    /// Empty for pasted content.
    QString path;
    qint64 size = 0;
    /// When the file at `path` was last written, in nanoseconds.
    qint64 modified = 0;
    int width = 0;
    int height = 0;

    protocol::FileId file;
    FileKey key;
    /// Set if the profile holds a sealed copy, which is sent in the place of `path`.
    std::optional<crypto::Digest> copyHash;
    std::optional<Error> stoppedBy;
    /// What else its message says, in a form of the core's.
    QByteArray remarks;

    StoredUpload clone() const {
        return {to,     name, path,        size,     modified,  width,
                height, file, key.clone(), copyHash, stoppedBy, remarks};
    }
};

/// A file that is not saved yet. Its name and key stay with its message, and go when that does.
struct StoredSave {
    QString message;
    QString folder;
    protocol::FileId file;
};

class TransferStore : public Table {
public:
    using Table::Table;
    using Record = std::variant<StoredUpload, StoredSave>;

    qint64 add(const Record& record);
    void replace(qint64 id, const Record& record);
    void remove(qint64 id);
    std::map<qint64, Record> all();

    /// Removes and gives the files that a profile of version 1 had yet to have deleted on the server.
    std::vector<protocol::FileId> takeDeletions();

    AttachmentStore attachments() const { return {database(), vault()}; }
};

} // namespace sotto::store
