#pragma once

#include "client/core/model/context.h"
#include "client/core/model/file_places.h"

namespace sotto::core {

/// What this device remembers about files as a whole.
struct FileSettings {
    using Tx = store::Transaction<store::SettingStore>;

    qint64 fetchLimit = DefaultFetchLimit;
    /// As the server last said.
    std::chrono::seconds retention{};
    /// Every file message up to this row has a StoredAttachment.
    qint64 indexedRow = 0;
    /// The server has been restored, and may lack uploads that this device can put back.
    bool serverWentBack = false;
    /// The latest message with an upload. Until the server has stored it, no mark covers that upload.
    qint64 postedRow = 0;

    static FileSettings load(Tx tx);
    static void change(Tx tx, const std::function<void(FileSettings&)>& edit);
};

/// These two open a transaction of their own. The first gives the defaults if the profile cannot be read.
FileSettings readFileSettings(const Context& context);
Result<> changeFileSettings(const Context& context, const std::function<void(FileSettings&)>& edit);

} // namespace sotto::core
