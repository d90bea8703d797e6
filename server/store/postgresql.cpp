#include <endian.h>
#include <fmt/core.h>
#include <libpq-fe.h>

#include <array>
#include <cstring>
#include <sstream>

#include "server/engine/core/error.hpp"
#include "server/store/schema.hpp"

namespace skulk::store {
namespace {

constexpr Oid kByteaType = 17;
constexpr Oid kBigintType = 20;
constexpr Oid kTextType = 25;
constexpr int kBinary = 1;
constexpr std::string_view kReadOnlyState = "25006";  // The SQLSTATE read_only_sql_transaction.

std::string first_line(const std::string& text) { return text.substr(0, text.find('\n')); }

/// libpq gives a line for each host that it has tried, and indents its hints.
std::string cause_for_each_host(const std::string& text) {
  std::istringstream lines(text);
  std::string causes;
  for (std::string line; std::getline(lines, line);) {
    if (line.empty() || line.starts_with('\t')) continue;
    if (!causes.empty()) causes += "; ";
    causes += line;
  }
  return causes;
}

class Postgresql final : public Database {
 public:
  explicit Postgresql(const std::string& url) {
    // The URL comes last, so that it can override the other settings.
    const std::array keys{"fallback_application_name",
                          "connect_timeout",
                          "tcp_user_timeout",
                          "keepalives_idle",
                          "keepalives_interval",
                          "target_session_attrs",
                          "dbname",
                          static_cast<const char*>(nullptr)};
    const std::array values{"skulkd", "2",          "5000",      "2",
                            "1",      "read-write", url.c_str(), keys.back()};
    handle_.reset(PQconnectdbParams(keys.data(), values.data(), 1));
    if (!connected()) fail(cause_for_each_host(PQerrorMessage(handle_.get())));
    // A replica that freezes in a transaction must not keep its rows locked against the next owner.
    Postgresql::run("SET idle_in_transaction_session_timeout = '2s'");
    Postgresql::run("SET lock_timeout = '5s'");
    Postgresql::run("SET default_transaction_isolation = 'read committed'");
  }

  Rows run(const char* sql, std::initializer_list<Argument> arguments = {}) override {
    const std::size_t count = arguments.size();
    std::vector<Oid> types;
    std::vector<const char*> values;
    std::vector<int> sizes;
    std::vector<std::uint64_t> numbers(count);
    const auto add = [&](Oid type, std::string_view bytes) {
      types.push_back(type);
      values.push_back(bytes.data());
      sizes.push_back(static_cast<int>(bytes.size()));
    };
    for (const Argument& argument : arguments) {
      if (const auto* text = std::get_if<std::string_view>(&argument)) {
        add(kTextType, *text);
      } else if (const auto* blob = std::get_if<Bytes>(&argument)) {
        add(kByteaType, blob->bytes);
      } else {
        std::uint64_t& number = numbers[types.size()];
        number = htobe64(std::get<std::int64_t>(argument));
        add(kBigintType, {reinterpret_cast<const char*>(&number), sizeof number});
      }
    }
    const std::vector<int> formats(count, kBinary);
    const std::unique_ptr<PGresult, decltype(&PQclear)> result(
        PQexecParams(handle_.get(), sql, static_cast<int>(count), types.data(), values.data(),
                     sizes.data(), formats.data(), kBinary),
        PQclear);
    const ExecStatusType status = PQresultStatus(result.get());
    if (status == PGRES_COMMAND_OK || status == PGRES_TUPLES_OK) return rows_of(result.get());
    const char* state = PQresultErrorField(result.get(), PG_DIAG_SQLSTATE);
    if (state != nullptr && state == kReadOnlyState) read_only_ = true;
    fail(first_line(PQerrorMessage(handle_.get())));
  }

  [[nodiscard]] bool usable() const override {
    // The server reports this setting when it changes, also to a connection that only reads.
    const char* setting = PQparameterStatus(handle_.get(), "default_transaction_read_only");
    if (read_only_ || (setting != nullptr && std::string_view(setting) == "on")) return false;
    return connected();
  }

 private:
  [[nodiscard]] bool connected() const { return PQstatus(handle_.get()) == CONNECTION_OK; }

  void begin(Transaction kind) override {
    run(kind == Transaction::kRead ? "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY" : "BEGIN");
    if (kind == Transaction::kAsyncWrite) run("SET LOCAL synchronous_commit = off");
  }

  static Rows rows_of(const PGresult* result) {
    Rows rows(PQntuples(result), Row(PQnfields(result)));
    for (int row = 0; row < std::ssize(rows); ++row) {
      for (int column = 0; column < PQnfields(result); ++column) {
        if (PQgetisnull(result, row, column) != 0) continue;
        const char* bytes = PQgetvalue(result, row, column);
        Field& field = rows[row][column];
        if (PQftype(result, column) == kBigintType) {
          std::memcpy(&field.number, bytes, sizeof field.number);
          field.number = static_cast<std::int64_t>(be64toh(field.number));
        } else {
          field.text.assign(bytes, PQgetlength(result, row, column));
        }
      }
    }
    return rows;
  }

  [[noreturn]] static void fail(const std::string& cause) {
    throw Unavailable(fmt::format("the store has failed: {}", cause));
  }

  std::unique_ptr<PGconn, decltype(&PQfinish)> handle_{nullptr, PQfinish};
  bool read_only_ = false;
};

/// libpq's own error message would quote the URL, including its password.
void check_url(const std::string& url) {
  PQconninfoOption* options = PQconninfoParse(url.c_str(), nullptr);
  if (options == nullptr) {
    throw InvalidInput("store: is not a URL like postgresql://USER:PASSWORD@HOST:PORT/DATABASE");
  }
  PQconninfoFree(options);
}

}  // namespace

Connect open_postgresql(const std::string& url) {
  check_url(url);
  Postgresql database(url);
  database.transact(Transaction::kWrite, [&] {
    constexpr std::int64_t kSetUpLock = 0x736b756c6b;  // "skulk". Replicas may start together.
    database.run("SELECT pg_advisory_xact_lock($1)", {kSetUpLock});
    const Rows tables = database.run(
        "SELECT tablename FROM pg_tables WHERE schemaname = current_schema() AND "
        "tablename = 'skulk_format'");
    if (tables.empty()) create_tables(database);
    check_format(database);
    migrate(database);
  });
  return [url] { return std::make_unique<Postgresql>(url); };
}

}  // namespace skulk::store
