#pragma once

#include <condition_variable>
#include <cstddef>
#include <mutex>
#include <vector>

#include "server/store/database.hpp"

namespace skulk::store {

/// A connection pool. Connections are opened on demand, and reopened after they are lost.
class Pool {
 public:
  Pool(Connect connect, std::ptrdiff_t size) : connect_(std::move(connect)), free_(size) {}

  /// Lends a connection to `work`. Throws Unavailable if none is free within ten seconds.
  void lend(const std::function<void(Database&)>& work);

  Rows run(const char* sql, std::initializer_list<Argument> arguments = {});
  void transact(Transaction kind, const std::function<void(Database&)>& work);

 private:
  Connect connect_;
  std::mutex mutex_;
  std::condition_variable returned_;
  std::ptrdiff_t free_;
  std::vector<std::unique_ptr<Database>> idle_;
};

}  // namespace skulk::store
