#include "client/sdk/internal/write_log.hpp"

#include <algorithm>

#include "client/sdk/error.hpp"

namespace skulk::sdk {

void WriteLog::add(Write write) {
  bytes_ += write.bytes;
  const auto place = std::ranges::upper_bound(writes_, write.position, {}, &Write::position);
  writes_.insert(place, std::move(write));
  for (; bytes_ > kMostBytes; writes_.pop_front()) {
    bytes_ -= writes_.front().bytes;
    overflowed_ = writes_.front().position;
  }
}

void WriteLog::drop_through(Position position) {
  for (; !writes_.empty() && writes_.front().position <= position; writes_.pop_front()) {
    bytes_ -= writes_.front().bytes;
    dropped_ = writes_.front().position;
  }
}

void WriteLog::sort() { std::ranges::stable_sort(writes_, {}, &Write::position); }

std::vector<WriteLog::Write*> WriteLog::missing_from(const v1::EnvironmentSummary& summary,
                                                     std::uint64_t epoch) {
  const Position held{summary.restored_from().epoch(), summary.restored_from().sequence()};
  // A checkpoint from a later epoch may predate this handle's resending of its writes.
  const auto is_held = [&](Position write) {
    return write <= held && (write.epoch == held.epoch || write.epoch < epoch ||
                             write.epoch >= summary.intact_since_epoch());
  };
  // A store keeps every write that it has confirmed. Another client's checkpoint may be older.
  const bool is_stored = summary.retention().durability() != v1::DURABILITY_EPHEMERAL;
  if (overflowed_ > held || (!is_stored && dropped_ > held)) {
    throw Error(grpc::FAILED_PRECONDITION,
                "environment '" + summary.id() + "' lacks writes that this handle no longer has");
  }
  std::vector<Write*> missing;
  for (Write& write : writes_) {
    if (!is_held(write.position)) missing.push_back(&write);
  }
  return missing;
}

}  // namespace skulk::sdk
