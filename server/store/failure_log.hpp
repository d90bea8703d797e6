#pragma once

#include <set>
#include <string>

namespace skulk::store {

/// Picks the failures that are worth logging: the first of each kind since the last success.
/// Messages that differ only in their numbers are of one kind.
class FailureLog {
 public:
  /// Records a failure. Returns whether it is the first of its kind.
  bool add(std::string message) {
    std::erase_if(message, [](char c) { return c >= '0' && c <= '9'; });
    return kinds_.insert(std::move(message)).second;
  }

  /// Records a success. Returns whether failures came before it.
  bool clear() {
    const bool failed = !kinds_.empty();
    kinds_.clear();
    return failed;
  }

 private:
  std::set<std::string> kinds_;
};

}  // namespace skulk::store
