#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <string>

#include "client/sdk/environment.hpp"
#include "client/viewer/world/scene.hpp"

namespace skulk::viewer {

using Clock = std::chrono::steady_clock;

/// Keeps a scene up to date. It asks for a part only if that is shown and what it depends on has
/// changed. A part that the service refuses becomes a notice; a lost service throws sdk::Error.
class Survey {
 public:
  /// Keeps the references.
  Survey(const sdk::Environment& environment, const sdk::CallOptions& options, Scene& scene);

  /// Advances the clock and the crowd. With 0 seconds it changes nothing, and reads them.
  void step(double seconds);

  /// Says that the crowd's members have been changed.
  void invalidate_members() { ++crowd_edits_; }

  /// What the hand can touch, and the path. Each of these two is true if the scene has changed.
  bool read_essentials(const Wishes& wishes);

  /// The other layers, which are left for later while they would take most of the time.
  bool read_details(const Wishes& wishes);

 private:
  struct Part {
    std::string stamp;  ///< Of all that it depended on.
    Clock::time_point rested;
  };

  /// Calls `read` unless the part has this stamp already. A detail first rests as long as it took.
  void refresh(const char* name, const std::string& stamp, const std::function<void()>& read);
  void refresh_detail(const char* name, const std::string& stamp,
                      const std::function<void()>& read);
  void set_layer(ViewLayer layer, const std::function<void(draw::DisplayList&)>& fill);

  [[nodiscard]] std::string level_stamp() const;
  [[nodiscard]] std::string sight_stamp() const;
  [[nodiscard]] std::string crowd_stamp() const;
  [[nodiscard]] std::string query_stamp(const v1::PathQuery& query) const;

  void read_level();
  void read_members();
  void read_guards();
  void read_agents();
  void read_paths(const Wishes& wishes);
  void read_sight(const Wishes& wishes, const v1::PathQuery& query);
  void read_graphs(const Wishes& wishes, v1::Layer layer);
  void read_hiding_spots(const v1::PathQuery& query);
  void read_maps(const Wishes& wishes);

  const sdk::Environment& environment_;
  const sdk::CallOptions& options_;
  Scene& scene_;

  std::map<std::string, Part> parts_;
  bool changed_ = false;
  v1::CrowdState state_;
  Shared<v1::CrowdChanges> crowd_;
  std::uint64_t crowd_edits_ = 0;  ///< Counts the changes to its members that have been noticed.
  std::uint64_t motions_ = 0;      ///< Counts the changes to its state.
  Clock::time_point members_read_;
};

}  // namespace skulk::viewer
