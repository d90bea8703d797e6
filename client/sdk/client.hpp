#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "client/sdk/environment.hpp"
#include "client/sdk/error.hpp"
#include "client/sdk/options.hpp"

namespace grpc {
class Channel;
}

namespace skulk::sdk {

struct CreatedEnvironment {
  Environment environment;
  v1::CreateEnvironmentResponse response;  ///< Its summary, and the eyes that had to move.
};

/// The way to one Skulk service. Cheap to copy, and safe to use from many threads at once.
/// Calls block, and throw Error when they fail.
class Client {
 public:
  /// Talks plain text to HOST:PORT. It connects at the first call, and again when it has to.
  explicit Client(const std::string& address, const ClientOptions& options = {});

  /// Uses a channel as it is, with its own credentials and message limits.
  explicit Client(const std::shared_ptr<grpc::Channel>& channel, const ClientOptions& options = {});

  /// Builds a level. ALREADY_EXISTS if its id is taken. The environment outlives the handle.
  [[nodiscard]] CreatedEnvironment create_environment(const v1::CreateEnvironmentRequest& request,
                                                      const CallOptions& options = {}) const;

  /// A handle to the present life of an environment. NOT_FOUND if there is none.
  [[nodiscard]] Environment open_environment(const std::string& id,
                                             const CallOptions& options = {}) const;

  /// A handle for an epoch that is already known; it makes no call. Epoch 0 matches any life.
  [[nodiscard]] Environment environment(const std::string& id, std::uint64_t epoch) const;

  [[nodiscard]] v1::ListEnvironmentsResponse list_environments(
      const v1::ListEnvironmentsRequest& request = {}, const CallOptions& options = {}) const;

 private:
  std::shared_ptr<const Connection> connection_;
};

}  // namespace skulk::sdk
