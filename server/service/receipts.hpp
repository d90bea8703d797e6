#pragma once

#include <cstddef>
#include <deque>
#include <string>
#include <unordered_map>

#include "server/service/convert_geometry.hpp"
#include "skulk/v1/tick.pb.h"

namespace skulk::service {

/// The last requests that acted on an environment, by their ids, so that none acts twice.
/// An empty id is never remembered.
class Receipts {
 public:
  static constexpr std::size_t kCount = 1024;
  static constexpr std::size_t kErrorBytes = 1 << 20;  ///< Past this, the oldest go early.

  /// Those that changed the level in earlier epochs, oldest first.
  explicit Receipts(const Repeated<std::string>& of_level);

  /// The items that a request of this epoch left out. Null if there was no such request.
  [[nodiscard]] const Repeated<v1::ItemError>* find(const std::string& request_id) const;
  void add(const std::string& request_id, const Repeated<v1::ItemError>& errors);

  /// The level outlives an epoch, so these are kept apart, and are stored with it.
  [[nodiscard]] bool changed_level(const std::string& request_id) const;
  void add_level_change(const std::string& request_id);
  [[nodiscard]] const std::deque<std::string>& of_level() const { return of_level_; }

 private:
  std::unordered_map<std::string, Repeated<v1::ItemError>> errors_;
  std::deque<const std::string*> order_;  ///< The keys of `errors_`, oldest first.
  std::size_t error_bytes_ = 0;
  std::deque<std::string> of_level_;
};

}  // namespace skulk::service
