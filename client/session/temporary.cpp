#include "client/session/temporary.hpp"

#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include <random>
#include <utility>

#include "client/sdk/sleep.hpp"
#include "client/session/interrupt.hpp"

namespace skulk {
namespace {

constexpr std::size_t kMaxIdBytes = 63;
constexpr std::size_t kSpareIdBytes = 6;
constexpr std::chrono::seconds kIdleTime{60};
constexpr std::chrono::seconds kHeartbeat{10};
constexpr std::chrono::seconds kCleanupTimeout{5};

void beat(const std::stop_token& stop, const sdk::Environment& environment) {
  while (sdk::sleep_until(std::chrono::steady_clock::now() + kHeartbeat, stop)) {
    try {
      std::ignore = environment.get({}, {.timeout = kHeartbeat, .stop = stop});
    } catch (const sdk::Error&) {
      // The command's own next call meets the same error, and reports it.
    }
  }
}

}  // namespace

std::string temporary_id(const std::string& id) {
  if (id.empty() || id.size() > kMaxIdBytes ||
      id.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") != std::string::npos) {
    return id;
  }
  std::random_device random;
  const std::string suffix = fmt::format("-tmp-{:08x}{:04x}", random(), random() & 0xffff);
  return id.substr(0, kMaxIdBytes - kSpareIdBytes - suffix.size()) + suffix;
}

v1::Retention temporary_retention(v1::Durability durability) {
  v1::Retention retention;
  retention.set_durability(durability);
  retention.set_idle_seconds(kIdleTime.count());
  return retention;
}

grpc::StatusCode discard(const sdk::Environment& environment) {
  try {
    environment.destroy({}, {.timeout = kCleanupTimeout});
  } catch (const sdk::Error& error) {
    if (error.code() == grpc::NOT_FOUND) return grpc::OK;
    spdlog::warn("environment {} may stay on the server until it has been idle for {} s: {}",
                 environment.id(), kIdleTime.count(), error.what());
    return error.code();
  }
  return grpc::OK;
}

Temporary::Temporary(sdk::Environment environment)
    : environment_(std::move(environment)),
      heartbeat_(beat, environment_),
      on_interrupt_(interruption(), [this] { discard(environment_); }) {}

Temporary::~Temporary() { discard(environment_); }

}  // namespace skulk
