#include <fcntl.h>
#include <fmt/core.h>
#include <sqlite3.h>
#include <sys/file.h>
#include <unistd.h>

#include <cstring>

#include "server/engine/core/error.hpp"
#include "server/store/schema.hpp"

namespace skulk::store {
namespace {

namespace fs = std::filesystem;

class Sqlite final : public Database {
 public:
  Sqlite(const fs::path& file, int flags) {
    constexpr int kBusyMilliseconds = 2000;  // A backup or an operator's shell may hold a lock.
    sqlite3* handle = nullptr;
    const int opened = sqlite3_open_v2(file.c_str(), &handle, flags, nullptr);
    handle_.reset(handle);
    check(opened);
    sqlite3_busy_timeout(handle, kBusyMilliseconds);
    // The log's index keeps its space on the disk after a stop, so that a full disk allows a start.
    int persist = 1;
    sqlite3_file_control(handle, "main", SQLITE_FCNTL_PERSIST_WAL, &persist);
    // With any limit, SQLite empties the log at a stop. It also shrinks a log that a backup let
    // grow.
    Sqlite::run("PRAGMA journal_size_limit = 67108864");
    Sqlite::run("PRAGMA foreign_keys = ON");
    Sqlite::run("PRAGMA synchronous = FULL");
  }

  Rows run(const char* sql, std::initializer_list<Argument> arguments = {}) override {
    sqlite3_stmt* statement = nullptr;
    check(sqlite3_prepare_v2(handle_.get(), sql, -1, &statement, nullptr));
    const std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)> owned(statement,
                                                                           sqlite3_finalize);
    int number = 0;
    for (const Argument& argument : arguments) {
      const std::string name = fmt::format("${}", ++number);
      check(bind(statement, sqlite3_bind_parameter_index(statement, name.c_str()), argument));
    }
    Rows rows;
    while (check(sqlite3_step(statement)) == SQLITE_ROW) rows.push_back(row_of(statement));
    return rows;
  }

  [[nodiscard]] bool usable() const override { return true; }

 private:
  void begin(Transaction kind) override {
    if (kind != Transaction::kRead) {
      run(kind == Transaction::kAsyncWrite ? "PRAGMA synchronous = NORMAL"
                                           : "PRAGMA synchronous = FULL");
    }
    run(kind == Transaction::kRead ? "BEGIN" : "BEGIN IMMEDIATE");
  }

  static int bind(sqlite3_stmt* statement, int index, const Argument& argument) {
    if (const auto* text = std::get_if<std::string_view>(&argument)) {
      return sqlite3_bind_text64(statement, index, text->data(), text->size(), SQLITE_STATIC,
                                 SQLITE_UTF8);
    }
    if (const auto* blob = std::get_if<Bytes>(&argument)) {
      return sqlite3_bind_blob64(statement, index, blob->bytes.data(), blob->bytes.size(),
                                 SQLITE_STATIC);
    }
    return sqlite3_bind_int64(statement, index, std::get<std::int64_t>(argument));
  }

  static Row row_of(sqlite3_stmt* statement) {
    Row row(sqlite3_column_count(statement));
    for (int i = 0; i < std::ssize(row); ++i) {
      if (sqlite3_column_type(statement, i) == SQLITE_INTEGER) {
        row[i].number = sqlite3_column_int64(statement, i);
      } else if (const void* bytes = sqlite3_column_blob(statement, i)) {
        row[i].text.assign(static_cast<const char*>(bytes), sqlite3_column_bytes(statement, i));
      }
    }
    return row;
  }

  int check(int code) const {
    if (code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE) return code;
    const char* cause = sqlite3_errmsg(handle_.get());
    // The statements are fixed, so an SQL error means that the tables are not Skulk's.
    if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB || code == SQLITE_ERROR) {
      throw Unreadable(fmt::format("the store is damaged: {}", cause));
    }
    throw Unavailable(fmt::format("the store has failed: {}", cause));
  }

  std::unique_ptr<sqlite3, decltype(&sqlite3_close)> handle_{nullptr, sqlite3_close};
};

/// An exclusive lock on a directory. The system releases it however the process ends.
class DirectoryLock {
 public:
  explicit DirectoryLock(const fs::path& directory)
      : descriptor_(open(directory.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
    if (descriptor_ >= 0 && flock(descriptor_, LOCK_EX | LOCK_NB) == 0) return;
    const char* cause = errno == EWOULDBLOCK ? "another skulkd is using it" : std::strerror(errno);
    close(descriptor_);
    throw Unavailable(cause);
  }
  DirectoryLock(const DirectoryLock&) = delete;
  DirectoryLock& operator=(const DirectoryLock&) = delete;
  ~DirectoryLock() { close(descriptor_); }

  /// Flushes the directory's entries to disk.
  void sync() const {
    if (fsync(descriptor_) != 0) throw Unavailable(std::strerror(errno));
  }

 private:
  int descriptor_;
};

/// The file is renamed only once it is complete, so a file of that name without tables is damaged.
void create_file(const fs::path& file, const DirectoryLock& directory) {
  if (const fs::path log = file.string() + "-wal"; fs::exists(log) && !fs::is_empty(log)) {
    throw Unreadable("the store is damaged: the file is missing, and its log is there");
  }
  const fs::path draft = file.string() + ".new";
  fs::remove(draft);
  // Only the owner may read the file. SQLite gives the files beside it the same mode.
  const int descriptor = open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  if (descriptor < 0) throw Unavailable(std::strerror(errno));
  close(descriptor);
  {
    Sqlite database(draft, SQLITE_OPEN_READWRITE);
    database.transact(Transaction::kWrite, [&] { create_tables(database); });
  }
  fs::rename(draft, file);
  directory.sync();
}

void check_file(const fs::path& file) {
  // Given an empty file, SQLite would delete the log beside it.
  if (fs::is_empty(file)) throw Unreadable("the store is damaged: the file is empty");
  Sqlite database(file, SQLITE_OPEN_READONLY);
  check_format(database);
  const std::string verdict = database.run("PRAGMA quick_check(1)").at(0).at(0).text;
  if (verdict != "ok") throw Unreadable(fmt::format("the store is damaged: {:?}", verdict));
}

/// SQLite reports a full disk as an I/O error, unless it was writing a page.
std::string_view full_disk_note(const fs::path& directory) {
  constexpr std::uintmax_t kLeastBytes = 128 << 10;  // Enough for a new store.
  std::error_code unknown;
  const fs::space_info space = fs::space(directory, unknown);
  return !unknown && space.available < kLeastBytes ? ". The disk is full" : "";
}

}  // namespace

Connect open_sqlite(const fs::path& directory) {
  const fs::path file = fs::absolute(directory) / "skulk.sqlite";
  try {
    fs::create_directories(directory);
    const auto lock = std::make_shared<const DirectoryLock>(directory);
    if (!fs::exists(file)) create_file(file, *lock);
    check_file(file);
    Sqlite database(file, SQLITE_OPEN_READWRITE);
    database.run("PRAGMA journal_mode = WAL");
    database.transact(Transaction::kWrite, [&] { migrate(database); });
    return [file, lock] { return std::make_unique<Sqlite>(file, SQLITE_OPEN_READWRITE); };
  } catch (const Unreadable& error) {
    throw Unreadable(fmt::format("{}: {}. It was left as it is", file.string(), error.what()));
  } catch (const fs::filesystem_error& error) {
    throw Unavailable(fmt::format("{}: {}", directory.string(), error.code().message()));
  } catch (const Unavailable& error) {
    throw Unavailable(
        fmt::format("{}: {}{}", directory.string(), error.what(), full_disk_note(directory)));
  }
}

}  // namespace skulk::store
