#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "client/sdk/environment.hpp"
#include "client/sdk/error.hpp"
#include "client/sdk/options.hpp"
#include "skulk/v1/status.pb.h"

namespace grpc {
class Channel;
}

namespace skulk::sdk {

class Connection;

struct CreatedEnvironment {
  Environment environment;
  v1::CreateEnvironmentResponse response;  ///< Has the summary, and the eyes that had to move.
};

struct ClonedEnvironment {
  Environment environment;
  v1::CloneEnvironmentResponse response;
};

struct LoadedEnvironment {
  Environment environment;
  v1::LoadEnvironmentResponse response;
};

/// A client of one Skulk service. Cheap to copy, and safe to use from many threads at once. Calls
/// block, and throw Error when they fail.
class Client {
 public:
  /// Opens its own connection to HOST:PORT at the first call, and reconnects as needed. Throws
  /// INVALID_ARGUMENT for invalid options.
  explicit Client(const std::string& address, const ClientOptions& options = {});

  /// Uses a channel as it is, with its own credentials, keepalive and message limits.
  explicit Client(const std::shared_ptr<grpc::Channel>& channel, const ClientOptions& options = {});

  /// Builds a level. Throws ALREADY_EXISTS if the id is taken. The environment outlives the handle.
  [[nodiscard]] CreatedEnvironment create_environment(v1::CreateEnvironmentRequest request,
                                                      const CallOptions& options = {}) const;

  /// Copies an environment and its crowd under a new id, without building its level again.
  [[nodiscard]] ClonedEnvironment clone_environment(v1::CloneEnvironmentRequest request,
                                                    const CallOptions& options = {}) const;

  /// Makes a clone that is kept until it is deleted.
  [[nodiscard]] ClonedEnvironment clone_environment(const std::string& source_id,
                                                    const std::string& id,
                                                    const CallOptions& options = {}) const;

  /// Makes a new environment from a saved world. The request holds all `data`, and needs no `size`.
  [[nodiscard]] LoadedEnvironment load_environment(v1::LoadEnvironmentRequest request,
                                                   const CallOptions& options = {}) const;
  /// Loads the `data` of Environment::save as a durable environment.
  [[nodiscard]] LoadedEnvironment load_environment(const std::string& id, std::string data,
                                                   const CallOptions& options = {}) const;

  /// A handle to an existing environment. Throws NOT_FOUND if there is none.
  [[nodiscard]] Environment open_environment(const std::string& id,
                                             const CallOptions& options = {}) const;

  /// A handle for a known epoch. Makes no call, and the handle restores nothing. Epoch 0 matches
  /// any epoch.
  [[nodiscard]] Environment environment(const std::string& id, std::uint64_t epoch) const;

  [[nodiscard]] v1::ListEnvironmentsResponse list_environments(
      const v1::ListEnvironmentsRequest& request = {}, const CallOptions& options = {}) const;

  [[nodiscard]] v1::GetStatusResponse get_status(const CallOptions& options = {}) const;

 private:
  std::shared_ptr<const Connection> connection_;
};

}  // namespace skulk::sdk
