#pragma once

#include "client/core/model/transfer.h"

namespace sotto::core {

// As store::StoredUpload keeps them.
QByteArray encodeRemarks(const FileRemarks& remarks);
FileRemarks decodeRemarks(ByteView record);

} // namespace sotto::core
