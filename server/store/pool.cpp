#include "server/store/pool.hpp"

#include <absl/cleanup/cleanup.h>

#include <chrono>

#include "server/engine/core/error.hpp"

namespace skulk::store {

void Pool::lend(const std::function<void(Database&)>& work) {
  constexpr std::chrono::seconds kPatience{10};
  std::unique_ptr<Database> database;
  std::unique_lock lock(mutex_);
  if (!returned_.wait_for(lock, kPatience, [&] { return free_ > 0; })) {
    throw Unavailable("the store has failed: it does not answer");
  }
  --free_;
  if (!idle_.empty()) {
    database = std::move(idle_.back());
    idle_.pop_back();
  }
  lock.unlock();

  const absl::Cleanup give_back = [&] {
    const std::scoped_lock returning(mutex_);
    if (database && database->usable()) {
      idle_.push_back(std::move(database));
    } else {
      idle_.clear();  // If one connection was lost, the idle ones most likely were too.
    }
    ++free_;
    returned_.notify_one();
  };
  if (!database) database = connect_();
  work(*database);
}

Rows Pool::run(const char* sql, std::initializer_list<Argument> arguments) {
  Rows rows;
  lend([&](Database& database) { rows = database.run(sql, arguments); });
  return rows;
}

void Pool::transact(Transaction kind, const std::function<void(Database&)>& work) {
  lend([&](Database& database) { database.transact(kind, [&] { work(database); }); });
}

}  // namespace skulk::store
