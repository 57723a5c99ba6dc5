#pragma once

#include "common/sql/database.h"

namespace sotto::store {

/// "SotP".
inline constexpr std::int32_t ProfileApplicationId = 0x536f7450;

std::span<const sql::Migration> profileMigrations();

} // namespace sotto::store
