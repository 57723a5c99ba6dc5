#pragma once

#include "client/core/api/backups.h"

#include <QIODevice>

namespace sotto::core {

/// Writes a conversation, oldest first, a page at a time. The caller checks `output` for errors.
Result<> exportTo(QIODevice& output, Conversations& conversations, const QString& name, ExportFormat format);

} // namespace sotto::core
