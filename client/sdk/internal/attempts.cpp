#include "client/sdk/internal/attempts.hpp"

#include <algorithm>
#include <string>
#include <utility>

namespace skulk::sdk {

Attempts::Attempts(Seconds timeout, Seconds retry_for, std::stop_token stop)
    : deadline_(deadline_after(timeout)), retry_for_(retry_for), stop_(std::move(stop)) {}

std::optional<Deadline> Attempts::next() {
  constexpr Seconds kLeastDelay{0.01};
  constexpr Seconds kMostDelay{0.2};
  if (!give_up_at_) give_up_at_ = deadline_after(retry_for_);
  if (Deadline::clock::now() >= *give_up_at_) return std::nullopt;
  const Seconds delay = std::exchange(delay_, std::clamp(2 * delay_, kLeastDelay, kMostDelay));
  return std::min(deadline_after(delay), *give_up_at_);
}

void Attempts::pause(const Error& cause) {
  const std::optional<Deadline> end = next();
  if (!end) throw Error(cause);
  do {
    poll_until(std::min({*end, deadline_, deadline_after(kStopLatency)}));
    check(cause);
  } while (Deadline::clock::now() < *end);
}

void Attempts::await(const std::shared_future<void>& work, const Error& cause) const {
  while (work.wait_until(std::min(deadline_, deadline_after(kStopLatency))) !=
         std::future_status::ready) {
    check(cause);
  }
  work.get();
}

void Attempts::check(const Error& cause) const {
  if (stop_.stop_requested()) throw Error(grpc::CANCELLED, "cancelled");
  if (Deadline::clock::now() >= deadline_) {
    throw Error(grpc::DEADLINE_EXCEEDED, std::string("timed out after: ") + cause.what());
  }
}

}  // namespace skulk::sdk
