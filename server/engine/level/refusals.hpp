#pragma once

#include <exception>
#include <string>
#include <string_view>
#include <vector>

#include "server/engine/level/checks.hpp"

namespace skulk {

/// An item of some changes that was left out.
struct RefusedChange {
  std::string id;
  Fault fault;  ///< Its field is as in "move[2].id".
  std::exception_ptr cause;
};

/// Where bad items of changes go.
struct Refusals {
  std::vector<RefusedChange>* list = nullptr;  ///< Null: the first one throws.

  /// Runs `work` for the item `field[index]`, and refuses the item if that throws.
  template <typename Work>
  void attempt(std::string_view field, std::size_t index, const std::string& id,
               const Work& work) const {
    attempt([&] { must::as_item(field, index, work); }, id);
  }

  /// The same for an item that is in no list, and whose errors name it.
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
