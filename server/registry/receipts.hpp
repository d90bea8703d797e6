#pragma once

#include <cstddef>
#include <deque>
#include <string_view>
#include <unordered_map>

#include "server/api/convert/geometry.hpp"
#include "server/store/stored.pb.h"

namespace skulk::service {

/// The receipts of recent requests, by request id, so that no request is applied twice.
class Receipts {
 public:
  static constexpr std::size_t kCount = 1024;

  /// The oldest receipts are dropped early once the total exceeds `most_bytes`.
  explicit Receipts(std::size_t most_bytes = 1 << 20) : most_bytes_(most_bytes) {}

  /// Null if there was no such request.
  [[nodiscard]] const store::Receipt* find(std::string_view request_id) const;
  /// Ignores a receipt whose request id is empty or already known.
  void add(store::Receipt receipt);

  /// Append receipts to `out`, oldest first: all of them, or those added since `mark_stored`.
  void write_all(Repeated<store::Receipt>* out) const { write_last(order_.size(), out); }
  void write_unstored(Repeated<store::Receipt>* out) const { write_last(unstored_, out); }
  void mark_stored() { unstored_ = 0; }

 private:
  void write_last(std::size_t count, Repeated<store::Receipt>* out) const;

  std::size_t most_bytes_;
  std::deque<store::Receipt> order_;
  std::unordered_map<std::string_view, const store::Receipt*> by_id_;
  std::size_t bytes_ = 0;
  std::size_t unstored_ = 0;
};

}  // namespace skulk::service
