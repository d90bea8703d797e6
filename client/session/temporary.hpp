#pragma once

#include <functional>
#include <stop_token>
#include <string>
#include <thread>

#include "client/sdk/environment.hpp"

/// Environments that last as long as one command.
namespace skulk {

/// A unique id that starts with `id`, or its beginning, and has room for six more characters. An
/// invalid `id` is returned unchanged, for the server to refuse.
[[nodiscard]] std::string temporary_id(const std::string& id);

/// A retention under which the server deletes the environment itself if this program is killed.
[[nodiscard]] v1::Retention temporary_retention(v1::Durability durability);

/// Deletes an environment. On failure, warns and returns the status code.
grpc::StatusCode discard(const sdk::Environment& environment);

/// Keeps an environment from expiring. Deletes the environment on destruction, or when the program
/// is interrupted.
class Temporary {
 public:
  explicit Temporary(sdk::Environment environment);
  ~Temporary();

  [[nodiscard]] const sdk::Environment& environment() const { return environment_; }

 private:
  sdk::Environment environment_;
  std::jthread heartbeat_;
  std::stop_callback<std::function<void()>> on_interrupt_;
};

}  // namespace skulk
