#pragma once

#include <exception>
#include <string>
#include <string_view>
#include <vector>

#include "server/engine/level/checks.hpp"

namespace skulk {

/// A change that was invalid, and was left out of an update.
struct RefusedChange {
  std::string id;
  Fault fault;  ///< With a field path such as "move[2].id".
  std::exception_ptr cause;
};

/// Collects the invalid items of an update.
struct Refusals {
  std::vector<RefusedChange>* list = nullptr;  ///< Null: the first invalid item throws.

  /// Runs `work` for the item `field[index]`, and refuses the item if that throws.
  template <typename Work>
  void attempt(std::string_view field, std::size_t index, const std::string& id,
               const Work& work) const {
    attempt([&] { must::as_item(field, index, work); }, id);
  }

  /// For an item that is in no list. The errors of `work` must name the item themselves.
  template <typename Work>
  void attempt(const Work& work, const std::string& id = {}) const {
    try {
      work();
    } catch (const Error& error) {
      if (list == nullptr) throw;
      list->push_back({id, error.fault(), std::current_exception()});
    }
  }
};

}  // namespace skulk
