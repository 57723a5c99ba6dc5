#pragma once

#include "client/core/context.h"
#include "client/core/files/storage.h"

namespace sotto::core {

/// What this device remembers about files as a whole. Its functions run inside a transaction.
struct FileSettings {
    qint64 fetchLimit = DefaultFetchLimit;
    /// As the server last said.
    std::chrono::seconds retention{};
    /// Every file message up to this row has a StoredAttachment.
    qint64 indexedRow = 0;
    /// The server has been restored, and may lack uploads that this device can put back.
    bool serverWentBack = false;

    static FileSettings load(const Context& context);
    static void change(const Context& context, const std::function<void(FileSettings&)>& edit);
};

/// These two open a transaction of their own. The first gives the defaults if the profile cannot be read.
FileSettings readFileSettings(const Context& context);
Result<> changeFileSettings(const Context& context, const std::function<void(FileSettings&)>& edit);

} // namespace sotto::core
