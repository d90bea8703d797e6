#include "server/service/receipts.hpp"

#include <algorithm>

namespace skulk::service {

Receipts::Receipts(const Repeated<std::string>& of_level) {
  for (const std::string& request_id : of_level) add_level_change(request_id);
}

const Repeated<v1::ItemError>* Receipts::find(const std::string& request_id) const {
  const auto found = errors_.find(request_id);
  return found == errors_.end() ? nullptr : &found->second;
}

void Receipts::add(const std::string& request_id, const Repeated<v1::ItemError>& errors) {
  if (request_id.empty()) return;
  while (order_.size() >= kCount || error_bytes_ > kErrorBytes) {
    const auto oldest = errors_.find(*order_.front());
    error_bytes_ -= oldest->second.SpaceUsedExcludingSelfLong();
    errors_.erase(oldest);
    order_.pop_front();
  }
  const auto [entry, is_new] = errors_.emplace(request_id, errors);
  if (!is_new) return;
  error_bytes_ += entry->second.SpaceUsedExcludingSelfLong();
  order_.push_back(&entry->first);
}

bool Receipts::changed_level(const std::string& request_id) const {
  return std::ranges::find(of_level_, request_id) != of_level_.end();
}

void Receipts::add_level_change(const std::string& request_id) {
  if (request_id.empty()) return;
  if (of_level_.size() >= kCount) of_level_.pop_front();
  of_level_.push_back(request_id);
}

}  // namespace skulk::service
