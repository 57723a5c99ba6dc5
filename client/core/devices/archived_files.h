#pragma once

// The copies that a profile keeps, as the last records of an archive. All of it runs inside a transaction.

#include "client/core/devices/archive.h"
#include "client/core/files/attachment.h"
#include "client/core/files/file_opener.h"

#include <QJsonObject>

#include <set>

namespace sotto::core {

/// The first byte of these records.
inline constexpr std::uint8_t KeptFileRecord = 10;

/// Writes as many as fit into an archive of `budget` bytes in all: first those that the server is known to
/// lack, and then the oldest. Returns how many could not be read.
qint64 writeKeptFiles(const Context& context, ArchiveWriter& archive, qint64 budget,
                      const std::set<store::Tag>& messagesLeftOut);

/// The budget of a link's archive, which is staged in the profile's folder and passes through the server.
/// `fileLimits` is the server's reply to that request.
qint64 linkArchiveBudget(const Context& context, const QJsonObject& fileLimits);

/// Checks each file against its message, which must have been stored. A file that is cut short is left out.
/// The copies wait in arrivingCopiesFolder() until the profile is opened.
class KeptFileImport {
public:
    explicit KeptFileImport(const Context& context) : m_context(context) {}
    KeptFileImport(const KeptFileImport&) = delete;
    KeptFileImport& operator=(const KeptFileImport&) = delete;
    ~KeptFileImport();

    /// `record` has been read up to and including its first byte. After DiskFull, the rest of that file is
    /// passed over.
    Result<> take(Reader& record);

private:
    struct Arrival {
        store::Tag message;
        store::StoredAttachment record;
        QString path;
        DiskFile copy;
        std::unique_ptr<FileOpener> checker;
    };

    Result<> begin(const store::Tag& message);
    Result<> append(ByteView sealed);
    void abandon();

    const Context& m_context;
    std::optional<Arrival> m_arrival;
};

} // namespace sotto::core
