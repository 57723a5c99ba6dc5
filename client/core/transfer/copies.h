#pragma once

// The sealed copies in a profile's folder. A copy is a file's chunks, end to end, as far as they have come.

#include "client/core/model/context.h"
#include "client/e2ee/file_body.h"
#include "client/platform/disk_file.h"

namespace sotto::core {

QString copiesFolder(const Context& context);
/// Where a restore or a link puts copies until its profile is complete.
QString arrivingCopiesFolder(const Context& context);
/// Moves them from there into their place.
void adoptArrivedCopies(const Context& context);

QString copyName(const store::StoredAttachment& record);
QString copyPath(const Context& context, const store::StoredAttachment& record);
/// Of an upload, which has no message yet.
QString copyPath(const Context& context, const protocol::FileId& file);
/// It has its full length. One that is found damaged is cut short.
bool hasWholeCopy(const Context& context, const store::StoredAttachment& record);

/// The bytes that copies may still take on the profile's disk. The rest is left for messages.
qint64 roomForCopies(const Context& context);

/// Opens each chunk of a copy, and passes it, still sealed, to `visit`. Fails with FileDamaged, after cutting
/// the copy off where the damage begins, so that the rest is fetched again.
Result<> readCheckedCopy(const crypto::Provider& crypto, const e2ee::FileBody& file, const QString& path,
                         const std::function<void(qint64 index, ByteView sealed)>& visit = {});

} // namespace sotto::core
