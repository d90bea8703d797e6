#pragma once

#include <cstdint>

#include "server/store/database.hpp"

namespace skulk::store {

/// The version of the tables, and of the messages in them.
inline constexpr std::int64_t kFormatVersion = 2;

/// Call within a transaction.
void create_tables(Database& database);

/// Throws Unreadable unless this release can read the store.
void check_format(Database& database);

/// Upgrades a store that has passed check_format() to this version. Call within a transaction.
void migrate(Database& database);

}  // namespace skulk::store
