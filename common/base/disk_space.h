#pragma once

#include <QString>

#include <filesystem>
#include <optional>

namespace sotto {

/// What this user can still write there, and the size of the whole. Nothing if the file system does not say.
std::optional<std::filesystem::space_info> spaceAt(const QString& folder);

} // namespace sotto
