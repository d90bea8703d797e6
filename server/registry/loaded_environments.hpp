#pragma once

#include <condition_variable>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "server/registry/loaded_environment.hpp"

namespace skulk::service {

/// The environments in this server's memory, by id. Thread-safe.
class LoadedEnvironments {
 public:
  /// The exclusive right to create, load, close or delete the environment with one id. Blocks
  /// neither other ids nor calls to an environment that is already loaded.
  class Hold {
   public:
    /// Waits until the id is free. Throws Cancelled.
    Hold(LoadedEnvironments& environments, std::string id, const CancelCheck& cancelled);
    /// Does not wait. The hold converts to false if the id was busy.
    Hold(LoadedEnvironments& environments, std::string id, std::try_to_lock_t);
    Hold(const Hold&) = delete;
    Hold& operator=(const Hold&) = delete;
    ~Hold();

    explicit operator bool() const { return held_; }
    [[nodiscard]] const std::string& id() const { return id_; }
    /// Null unless the environment is loaded and open.
    [[nodiscard]] LoadedPtr loaded() const { return environments_.find(id_); }

    /// Reserves a slot for an environment that is about to be built. Throws LimitExceeded.
    void reserve();
    void put(LoadedPtr loaded);

   private:
    LoadedEnvironments& environments_;
    std::string id_;
    bool held_ = false;
  };

  explicit LoadedEnvironments(std::size_t limit) : limit_(limit) {}

  /// Null unless the environment is loaded and open. A closed one is removed when its Hold ends.
  [[nodiscard]] LoadedPtr find(const std::string& id) const;
  /// The open environments, in order of id.
  [[nodiscard]] std::vector<LoadedPtr> all() const;
  /// The ids of the open environments, and of those that are being built.
  [[nodiscard]] std::set<std::string> ids() const;
  [[nodiscard]] std::size_t size() const;

 private:
  std::size_t limit_;
  mutable std::mutex mutex_;
  std::condition_variable released_;
  std::map<std::string, LoadedPtr> places_;  ///< Null: reserved.
  std::set<std::string> held_;
};

}  // namespace skulk::service
