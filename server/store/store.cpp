#include "server/store/store.hpp"

#include <fmt/core.h>

#include <thread>

#include "server/store/membership.hpp"
#include "server/store/replay.hpp"
#include "server/store/sealed.hpp"

namespace skulk::store {
namespace {

constexpr int kReaders = 4;
constexpr int kSharedWriters = 8;  // SQLite allows only one writer.

std::int64_t flag(bool value) { return value ? 1 : 0; }

Unreadable damage(const std::string& id, std::string_view what) {
  return Unreadable(fmt::format("the store is damaged: environment '{}' {}", id, what));
}

template <typename Message>
Message unsealed(const Field& field, const std::string& id) {
  Message message;
  if (!unseal(field.text, &message)) throw damage(id, "fails its checksum");
  return message;
}

void write_parts(Database& database, const Write& write) {
  const std::string& id = write.summary.id();
  if (write.level || write.drop_level) {
    database.run("DELETE FROM skulk_levels WHERE environment = $1", {id});
  }
  if (write.drop_level) database.run("DELETE FROM skulk_checkpoints WHERE environment = $1", {id});
  if (write.level || write.checkpoint || write.drop_level) {
    const bool expires = write.drop_level || write.summary.retention().idle_seconds() > 0;
    database.run("UPDATE skulk_environments SET whole = $2, expires = $3 WHERE id = $1",
                 {id, flag(!write.drop_level), flag(expires)});
  }
  if (write.checkpoint) {
    database.run(R"(
      INSERT INTO skulk_checkpoints VALUES ($1, $2, $3)
      ON CONFLICT (environment) DO UPDATE SET complete = excluded.complete, body = excluded.body)",
                 {id, flag(*write.complete), Bytes{seal(*write.checkpoint)}});
  } else if (write.complete) {
    database.run("UPDATE skulk_checkpoints SET complete = $2 WHERE environment = $1",
                 {id, flag(*write.complete)});
  }
  if (write.level) {
    database.run("INSERT INTO skulk_levels VALUES ($1, $2)", {id, Bytes{seal(*write.level)}});
  }
  if (write.change) {
    const auto level_change = static_cast<std::int64_t>(write.change->level_change());
    database.run("INSERT INTO skulk_changes VALUES ($1, $2, $3)",
                 {id, level_change, Bytes{seal(*write.change)}});
  }
  if (write.observers) {
    database.run(
        R"(
      INSERT INTO skulk_observers VALUES ($1, $2, $3, $4)
      ON CONFLICT (environment) DO UPDATE
      SET mark = excluded.mark, stamp = excluded.stamp, body = excluded.body)",
        {id, write.observers->mark, write.observers->stamp, Bytes{seal(write.observers->list)}});
  }
}

void check_owned(const Rows& changed, const std::string& id) {
  if (!changed.empty()) return;
  throw StaleEpoch("epoch", fmt::format("this server no longer owns environment '{}'", id));
}

}  // namespace

std::unique_ptr<Store> Store::open(const StoreOptions& options) {
  if (!options.postgresql.empty()) {
    return std::make_unique<Store>(open_postgresql(options.postgresql), options.lease_seconds);
  }
  if (options.data_dir.empty()) return nullptr;
  auto store = std::make_unique<Store>(open_sqlite(options.data_dir), std::nullopt);
  spdlog::info("storing environments in {:?}", options.data_dir.string());
  return store;
}

Store::Store(const Connect& connect, std::optional<double> lease_seconds)
    : readers_(connect, kReaders), writers_(connect, lease_seconds ? kSharedWriters : 1) {
  if (!lease_seconds) return;
  membership_ =
      std::make_unique<Membership>(connect, std::chrono::duration<double>(*lease_seconds));
}

Store::~Store() = default;

LeasePtr Store::lease() const { return shared() ? membership_->lease() : sole_lease(); }

void Store::leave() {
  if (shared()) membership_->leave();
}

std::string Store::last_error() const {
  const std::scoped_lock lock(error_mutex_);
  return last_error_;
}

std::optional<Head> Store::head(const std::string& id) {
  std::vector<Head> found = heads_of(
      readers_.run("SELECT id, summary, whole, owner FROM skulk_environments WHERE id = $1", {id}));
  if (found.empty()) return std::nullopt;
  return std::move(found.front());
}

std::vector<Head> Store::heads() {
  return heads_of(readers_.run("SELECT id, summary, whole, owner FROM skulk_environments"));
}

std::vector<Head> Store::expiring_heads() {
  return heads_of(readers_.run(R"(
    SELECT id, summary, whole, owner FROM skulk_environments WHERE owner IS NULL AND expires = 1)"));
}

std::set<std::string> Store::checkpointed_ids() {
  std::set<std::string> ids;
  for (Row& row : readers_.run("SELECT environment FROM skulk_checkpoints EXCEPT SELECT "
                               "environment FROM skulk_levels")) {
    ids.insert(std::move(row[0].text));
  }
  return ids;
}

std::optional<Contents> Store::read(const std::string& id) {
  Rows whole;
  Rows changes;
  readers_.transact(Transaction::kRead, [&](Database& database) {
    whole = database.run(R"(
      SELECT e.summary, l.body, o.body, o.mark, o.stamp, c.body, c.complete
      FROM skulk_environments e
      LEFT JOIN skulk_checkpoints c ON c.environment = e.id
      LEFT JOIN skulk_levels l ON l.environment = e.id
      LEFT JOIN skulk_observers o ON o.environment = e.id
      WHERE e.id = $1 AND e.whole = 1)",
                         {id});
    changes = database.run(
        "SELECT body FROM skulk_changes WHERE environment = $1 ORDER BY level_change", {id});
  });
  if (whole.empty()) return std::nullopt;
  const Row& row = whole.front();
  Contents contents;
  contents.summary = unsealed<v1::EnvironmentSummary>(row[0], id);
  if (!row[5].text.empty()) contents.checkpoint = unsealed<Checkpoint>(row[5], id);
  contents.complete = row[6].number != 0;
  if (contents.checkpoint && contents.summary.retention().durability() != v1::DURABILITY_DURABLE)
    return contents;

  contents.level = unsealed<StoredLevel>(row[1], id);
  contents.observers.list = unsealed<StoredObservers>(row[2], id);
  contents.observers.mark = row[3].number;
  contents.observers.stamp = row[4].number;

  StoredLevel& level = *contents.level;
  for (const Row& step : changes) {
    const auto change = unsealed<StoredChange>(step[0], id);
    if (change.level_change() != level.level_change() + 1) break;
    replay(change.changes(), *level.mutable_environment());
    level.set_level_change(change.level_change());
    level.mutable_receipts()->MergeFrom(change.receipts());
  }
  if (level.level_change() < contents.summary.revision().level_change()) {
    throw damage(id, fmt::format("lacks change {} to its level", level.level_change() + 1));
  }
  return contents;
}

bool Store::add(const Lease& lease, const Write& first) {
  const std::string& id = first.summary.id();
  bool added = false;
  change(first.kind, [&](Database& database) {
    database.run(
        "DELETE FROM skulk_environments WHERE id = $1 AND whole = 0 AND COALESCE(owner, $2) = $2",
        {id, lease.replica});
    added = database.changes(R"(
      INSERT INTO skulk_environments VALUES ($1, NULLIF($2, 0), 0, 0, 1, $3)
      ON CONFLICT DO NOTHING RETURNING id)",
                             {id, lease.replica, Bytes{seal(first.summary)}});
    if (added) write_parts(database, first);
  });
  return added;
}

void Store::write(const Lease& lease, const Write& write) {
  const std::string& id = write.summary.id();
  change(write.kind, [&](Database& database) {
    // This locks the row, so the owner cannot change until the transaction has ended.
    check_owned(database.run(R"(
      UPDATE skulk_environments SET summary = $3, owner = NULLIF($4, 0)
      WHERE id = $1 AND COALESCE(owner, 0) = $2 RETURNING id)",
                             {id, lease.replica, Bytes{seal(write.summary)},
                              write.release ? 0 : lease.replica}),
                id);
    write_parts(database, write);
  });
}

// Each database has one log, so a synchronous commit flushes the earlier commits too.
void Store::flush() {
  change(Transaction::kWrite, [](Database& database) {
    database.run("UPDATE skulk_format SET version = -version");
    database.run("UPDATE skulk_format SET version = -version");
  });
}

void Store::write_behind(const std::map<std::string, MarkedObservers>& observers) {
  if (observers.empty()) return;
  change(Transaction::kWrite, [&](Database& database) {
    for (const auto& [id, marked] : observers) {
      database.run("UPDATE skulk_observers SET body = $3 WHERE environment = $1 AND stamp = $2",
                   {id, marked.stamp, Bytes{seal(marked.list)}});
    }
  });
}

void Store::remove(const Lease& lease, const std::string& id, Transaction kind) {
  change(kind, [&](Database& database) {
    check_owned(
        database.run(
            "DELETE FROM skulk_environments WHERE id = $1 AND COALESCE(owner, 0) = $2 RETURNING id",
            {id, lease.replica}),
        id);
  });
}

bool Store::expire(const Head& head) {
  Rows removed;
  change(Transaction::kWrite, [&](Database& database) {
    removed = database.run(R"(
      DELETE FROM skulk_environments WHERE id = $1 AND owner IS NULL AND summary = $2 RETURNING id)",
                           {head.summary.id(), Bytes{head.sealed_summary}});
  });
  return !removed.empty();
}

bool Store::claim(const Lease& lease, const std::string& id, const CancelCheck& cancelled) {
  constexpr std::chrono::milliseconds kPause{25};
  while (true) {
    const std::optional<Head> found = head(id);
    if (!found || found->lost()) return false;
    if (!shared()) return true;
    lease.check();
    const Rows claimed = writers_.run(R"(
      UPDATE skulk_environments SET owner = $2, wanted = 0
      WHERE id = $1 AND whole = 1 AND COALESCE(owner, $2) = $2 RETURNING id)",
                                      {id, lease.replica});
    if (!claimed.empty()) return true;
    lease.check_takeover();
    writers_.run(
        "UPDATE skulk_environments SET wanted = 1 WHERE id = $1 AND wanted = 0 AND owner <> $2",
        {id, lease.replica});
    throw_if_cancelled(cancelled);
    std::this_thread::sleep_for(kPause);
  }
}

void Store::release(const Lease& lease, const std::string& id) {
  writers_.run("UPDATE skulk_environments SET owner = NULL WHERE id = $1 AND owner = $2",
               {id, lease.replica});
}

std::map<std::string, bool> Store::owned_by(const Lease& lease) {
  std::map<std::string, bool> wanted;
  for (const Row& row : readers_.run("SELECT id, wanted FROM skulk_environments WHERE owner = $1",
                                     {lease.replica})) {
    wanted[row[0].text] = row[1].number != 0;
  }
  return wanted;
}

void Store::change(Transaction kind, const std::function<void(Database&)>& work) {
  const auto record = [&](const std::string& error) {
    const std::scoped_lock lock(error_mutex_);
    if (error.empty() && failures_.clear()) spdlog::info("the store takes writes again");
    if (!error.empty() && failures_.add(error)) spdlog::error("a write has failed: {:?}", error);
    last_error_ = error;
  };
  try {
    writers_.transact(kind, work);
  } catch (const StaleEpoch&) {
    throw;
  } catch (const Error& error) {
    record(error.what());
    throw;
  }
  record("");
}

std::vector<Head> Store::heads_of(const Rows& rows) const {
  const std::int64_t self = lease()->replica;
  std::vector<Head> heads(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const Row& row = rows[i];
    Head& head = heads[i];
    head.sealed_summary = row[1].text;
    if (!unseal(head.sealed_summary, &head.summary)) head.summary.Clear();
    head.summary.set_id(row[0].text);
    head.whole = row[2].number != 0;
    head.owned = row[3].number != 0 && row[3].number != self;
  }
  return heads;
}

}  // namespace skulk::store
