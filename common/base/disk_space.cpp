#include "common/base/disk_space.h"

#include "common/base/literals.h"

#include <QFileInfo>

namespace sotto {

std::optional<std::filesystem::space_info> spaceAt(const QString& folder) {
    // QStorageInfo asks Windows about the drive's letter, not about the folder. Without a separator at the
    // end, MinGW's library asks about the folder above.
    std::error_code failure;
    auto space = std::filesystem::space(QFileInfo(folder).filesystemFilePath() / "", failure);
    // It also gives "unknown" for a disk that has no room at all.
    if (space.available > space.capacity)
        space.available = 0;
    return failure || space.capacity == 0 ? std::nullopt : std::optional(space);
}

} // namespace sotto
