#pragma once

// The copies that a profile keeps, as the last records of an archive.

#include "client/core/enrol/archive.h"
#include "client/core/transfer/attachment.h"
#include "client/core/transfer/file_opener.h"

#include <QJsonObject>

#include <set>

namespace sotto::core {

/// The first byte of these records.
inline constexpr std::uint8_t KeptFileRecord = 10;

/// Writes as many as fit into an archive of `budget` bytes in all: first those that the server is known to
/// lack, and then the oldest. Returns how many could not be read.
qint64 writeKeptFiles(store::Transaction<store::MessageStore> tx, const Context& context, RecordSink& archive,
                      qint64 budget, const std::set<store::Tag>& messagesLeftOut, bool onlyThoseThatLeave);

/// The budget of a link's archive, which is staged in the profile's folder and passes through the server.
/// `fileLimits` is the server's reply to that request.
qint64 linkArchiveBudget(const Context& context, const QJsonObject& fileLimits);

/// Checks each file against its message, which must have been stored. A file that is cut short is left out.
/// The copies wait in arrivingCopiesFolder() until the profile is opened.
class KeptFileImport {
public:
    using Tx = store::Transaction<store::AttachmentStore, store::MessageStore>;

    explicit KeptFileImport(const Context& context) : m_context(context) {}
    KeptFileImport(const KeptFileImport&) = delete;
    KeptFileImport& operator=(const KeptFileImport&) = delete;
    ~KeptFileImport();

    /// `record` has been read up to and including its first byte. After DiskFull, the rest of that file is
    /// passed over.
    Result<> take(Tx tx, Reader& record);

private:
    struct Arrival {
        store::Tag message;
        store::StoredAttachment record;
        QString path;
        platform::DiskFile copy;
        std::unique_ptr<FileOpener> checker;
    };

    Result<> begin(Tx tx, const store::Tag& message);
    Result<> append(Tx tx, ByteView sealed);
    void abandon();

    const Context& m_context;
    std::optional<Arrival> m_arrival;
};

} // namespace sotto::core
