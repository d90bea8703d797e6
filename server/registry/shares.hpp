#pragma once

#include <list>
#include <mutex>
#include <set>

#include "server/gate/tokens.hpp"
#include "server/registry/loaded_environments.hpp"

namespace skulk::service {

/// The limits of tokens that an environment counts towards. Empty: there are none.
using SharesOf = std::function<std::vector<gate::Share>(std::string_view environment_id)>;

/// Holds environments to the limits of the tokens that cover their ids. Thread-safe.
class Shares {
 public:
  /// `store` may be null.
  Shares(SharesOf shares_of, const LoadedEnvironments& environments, store::Store* store)
      : shares_of_(std::move(shares_of)), environments_(environments), store_(store) {}

  /// Call once a new environment's slot is reserved. Counts stored environments too. Throws
  /// LimitExceeded, and what the store throws.
  void admit_environment(const std::string& id) const;
  /// Checks that an environment may grow by `bytes`, and counts those until the reservation is
  /// dropped. A `level` that the environment will use must fit too, unless the token has it
  /// already. Throws LimitExceeded.
  [[nodiscard]] MemoryBudget::Reservation reserve(const std::string& id, std::size_t bytes,
                                                  const Level* level = nullptr);

 private:
  struct Use {
    std::size_t bytes = 0;
    std::set<const Level*> levels;  ///< Only for comparing addresses.
  };

  [[nodiscard]] std::vector<gate::Share> shares_of(const std::string& id) const {
    return shares_of_ ? shares_of_(id) : std::vector<gate::Share>();
  }
  /// The estimated memory of the loaded environments with a prefix. A shared level counts once.
  [[nodiscard]] Use use_under(const std::string& prefix) const;

  SharesOf shares_of_;
  const LoadedEnvironments& environments_;
  store::Store* store_;
  std::mutex mutex_;
  std::list<std::pair<std::string, std::size_t>> reserved_;  ///< Ids and bytes.
};

}  // namespace skulk::service
