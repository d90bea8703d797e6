#pragma once

#include <condition_variable>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "server/service/resident.hpp"

namespace skulk::service {

/// The environments in this server's memory, by id. Any thread may call it.
class Residents {
 public:
  /// The sole right to create, load, close or delete the environment of one id. It holds up no
  /// other id, and no use of a resident that is there.
  class Hold {
   public:
    /// Waits for it. Throws Cancelled.
    Hold(Residents& residents, std::string id, const CancelCheck& cancelled);
    /// Does not wait, and may hold nothing.
    Hold(Residents& residents, std::string id, std::try_to_lock_t);
    Hold(const Hold&) = delete;
    Hold& operator=(const Hold&) = delete;
    ~Hold();

    explicit operator bool() const { return held_; }
    [[nodiscard]] const std::string& id() const { return id_; }
    /// Null if there is none that is open.
    [[nodiscard]] ResidentPtr resident() const { return residents_.find(id_); }

    /// Keeps a place for a resident that is about to be built. Throws LimitExceeded.
    void reserve();
    void put(ResidentPtr resident);

   private:
    Residents& residents_;
    std::string id_;
    bool held_ = false;
  };

  explicit Residents(std::size_t limit) : limit_(limit) {}

  /// Null if there is none that is open. One that is closed leaves when its hold ends.
  [[nodiscard]] ResidentPtr find(const std::string& id) const;
  /// Those that are open, in order of id.
  [[nodiscard]] std::vector<ResidentPtr> all() const;
  [[nodiscard]] std::size_t size() const;

 private:
  std::size_t limit_;
  mutable std::mutex mutex_;
  std::condition_variable released_;
  std::map<std::string, ResidentPtr> places_;  ///< Null: reserved.
  std::set<std::string> held_;
};

}  // namespace skulk::service
