#include "server/store/schema.hpp"

#include <fmt/core.h>

#include "server/engine/core/error.hpp"

namespace skulk::store {

// Each BYTEA is a message with a checksum (sealed.hpp). Large messages have their own tables, since
// SQLite rewrites a whole row to change one column.
void create_tables(Database& database) {
  database.run("CREATE TABLE skulk_format (version BIGINT NOT NULL)");
  database.run("INSERT INTO skulk_format VALUES (1)");
  database.run(R"(CREATE TABLE skulk_replicas (
    id   BIGINT PRIMARY KEY,
    beat BIGINT NOT NULL))");
  database.run(R"(CREATE TABLE skulk_environments (
    id      TEXT PRIMARY KEY,
    owner   BIGINT REFERENCES skulk_replicas ON DELETE SET NULL,
    wanted  BIGINT NOT NULL,  -- 1: another replica waits for it.
    whole   BIGINT NOT NULL,  -- 0: an ephemeral one, whose level only its owner has.
    expires BIGINT NOT NULL,  -- 1: it is deleted when it has been idle.
    summary BYTEA NOT NULL))");
  database.run("CREATE INDEX skulk_owners ON skulk_environments (owner, expires)");
  database.run(R"(CREATE TABLE skulk_levels (
    environment TEXT PRIMARY KEY REFERENCES skulk_environments ON DELETE CASCADE,
    body        BYTEA NOT NULL))");
  database.run(R"(CREATE TABLE skulk_changes (
    environment  TEXT REFERENCES skulk_levels ON DELETE CASCADE,
    level_change BIGINT,
    body         BYTEA NOT NULL,
    PRIMARY KEY (environment, level_change)))");
  database.run(R"(CREATE TABLE skulk_observers (
    environment TEXT PRIMARY KEY REFERENCES skulk_environments ON DELETE CASCADE,
    mark        BIGINT NOT NULL,  -- Not 0: the body may lack acknowledged changes.
    stamp       BIGINT NOT NULL,  -- Names the last write that a call waited for.
    body        BYTEA NOT NULL))");
  migrate(database);
}

void migrate(Database& database) {
  if (database.run("SELECT version FROM skulk_format").at(0).at(0).number >= 2) return;
  database.run(R"(CREATE TABLE skulk_checkpoints (
    environment TEXT PRIMARY KEY REFERENCES skulk_environments ON DELETE CASCADE,
    complete    BIGINT NOT NULL,  -- 1: the environment was closed, and no change came after this.
    body        BYTEA NOT NULL))");
  database.run("UPDATE skulk_format SET version = 2");
}

void check_format(Database& database) {
  const Rows rows = database.run("SELECT version FROM skulk_format");
  const std::int64_t version = rows.size() == 1 ? rows[0][0].number : 0;
  if (version < 1) throw Unreadable("the store is damaged: it does not state its format");
  if (version > kFormatVersion) {
    throw Unreadable(fmt::format(
        "the store has format {}, and this release reads up to format {}: use a newer skulkd",
        version, kFormatVersion));
  }
}

}  // namespace skulk::store
