#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace skulk::store {

struct Bytes {
  std::string_view bytes;
};

/// A value for $1, $2, ... in a statement.
using Argument = std::variant<std::int64_t, std::string_view, Bytes>;

/// A number, or else text or bytes. NULL is 0 and empty.
struct Field {
  std::int64_t number = 0;
  std::string text;
};

using Row = std::vector<Field>;
using Rows = std::vector<Row>;

enum class Transaction {
  kRead,       ///< All statements see one snapshot.
  kWrite,      ///< On disk once committed.
  kAsyncWrite  ///< Need not wait for the disk, so a crash of the database may undo the commit.
};

/// A connection to SQLite or PostgreSQL, for one thread at a time. Its calls throw Unreadable if
/// the data is damaged, and Unavailable for any other failure.
class Database {
 public:
  virtual ~Database() = default;

  /// Runs one statement, in SQL that both databases understand.
  virtual Rows run(const char* sql, std::initializer_list<Argument> arguments = {}) = 0;
  /// For a statement with RETURNING: whether it affected any row.
  bool changes(const char* sql, std::initializer_list<Argument> arguments) {
    return !run(sql, arguments).empty();
  }
  /// False once the connection is lost, or has turned out to be read-only.
  [[nodiscard]] virtual bool usable() const = 0;

  /// Commits what `work` does, or rolls it back if anything throws. A commit that throws may still
  /// have happened.
  void transact(Transaction kind, const std::function<void()>& work);

 private:
  virtual void begin(Transaction kind) = 0;
};

using Connect = std::function<std::unique_ptr<Database>()>;

/// Each checks the store, or creates it if there is none, and returns a connection factory. A store
/// that is damaged or too new throws Unreadable, and is left as it was.
///
/// The directory stays locked against other servers for as long as the result lives.
[[nodiscard]] Connect open_sqlite(const std::filesystem::path& directory);
[[nodiscard]] Connect open_postgresql(const std::string& url);

}  // namespace skulk::store
