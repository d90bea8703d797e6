#include "server/registry/shares.hpp"

#include <fmt/format.h>

#include "server/registry/footprint.hpp"

namespace skulk::service {
namespace {

std::size_t bytes_of(const Level& level) {
  return level_bytes(level.spec(), point_count(level.spec().obstacles));
}

}  // namespace

void Shares::admit_environment(const std::string& id) const {
  for (const gate::Share& share : shares_of(id)) {
    if (!share.environments) continue;
    std::set<std::string> ids = environments_.ids();
    for (const store::Head& head :
         store_ != nullptr ? store_->heads() : std::vector<store::Head>()) {
      if (!head.lost()) ids.insert(head.summary.id());
    }
    std::erase_if(ids, [&](const std::string& other) { return !other.starts_with(share.prefix); });
    if (ids.size() <= *share.environments) continue;
    throw LimitExceeded(fmt::format(
        "the token's limit for '{}*' is {} environments (max-environments); delete one first",
        share.prefix, *share.environments));
  }
}

MemoryBudget::Reservation Shares::reserve(const std::string& id, std::size_t bytes,
                                          const Level* level) {
  const std::vector<gate::Share> shares =
      bytes > 0 || level != nullptr ? shares_of(id) : std::vector<gate::Share>();
  if (shares.empty()) return nullptr;
  const std::scoped_lock lock(mutex_);
  for (const gate::Share& share : shares) {
    if (!share.memory_bytes) continue;
    auto [taken, levels] = use_under(share.prefix);
    for (const auto& [other, reserved] : reserved_)
      taken += other.starts_with(share.prefix) ? reserved : 0;
    const std::size_t needed =
        bytes + (level == nullptr || levels.contains(level) ? 0 : bytes_of(*level));
    if (needed == 0 || taken + needed <= *share.memory_bytes) continue;
    throw out_of_memory(needed, taken, fmt::format("the token's limit for '{}*'", share.prefix),
                        *share.memory_bytes);
  }
  return {nullptr, [this, entry = reserved_.insert(reserved_.end(), {id, bytes})](void*) {
            const std::scoped_lock erasing(mutex_);
            reserved_.erase(entry);
          }};
}

Shares::Use Shares::use_under(const std::string& prefix) const {
  Use use;
  for (const LoadedPtr& loaded : environments_.all()) {
    if (!loaded->id().starts_with(prefix)) continue;
    const SnapshotPtr snapshot = loaded->snapshot();
    const Level& level = snapshot->level();
    use.bytes += environment_bytes(level.summary().map_grid.size(), snapshot->observer_count()) +
                 loaded->crowd().bytes();
    if (use.levels.insert(&level).second) use.bytes += bytes_of(level);
  }
  return use;
}

}  // namespace skulk::service
