#pragma once

#include <functional>
#include <stop_token>
#include <string>
#include <thread>

#include "client/sdk/environment.hpp"

/// Environments that last as long as one command.
namespace skulk {

/// An id that no one else uses, which starts as `id` does and has room for six more characters.
/// A bad `id` comes back as it is, for the server to refuse.
[[nodiscard]] std::string temporary_id(const std::string& id);

/// The server deletes such an environment itself, should this program be killed.
[[nodiscard]] v1::Retention temporary_retention(v1::Durability durability);

/// Deletes an environment, and warns if it cannot. Returns why not.
grpc::StatusCode discard(const sdk::Environment& environment);

/// Keeps an environment from expiring, and deletes it when it goes out of scope, or when the
/// program is interrupted.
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
