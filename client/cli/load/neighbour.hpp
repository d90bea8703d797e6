#pragma once

#include <functional>
#include <list>
#include <thread>
#include <vector>

#include "client/cli/load/match.hpp"
#include "client/session/temporary.hpp"

namespace skulk::cli::load {

/// Misbehaves as the run's options say, in clones of its own, for as long as it lives. Its calls
/// and their errors are not in the run's statistics.
class NoisyNeighbour {
 public:
  /// Throws sdk::Error if the server refuses its clones, observers or agents.
  explicit NoisyNeighbour(const Run& run);
  ~NoisyNeighbour() { stop_.request_stop(); }

 private:
  using Call = std::function<void(const sdk::CallOptions&)>;

  /// A clone with this many cameras that turn.
  const sdk::Environment& add_clone(int cameras, double fov_degrees);
  [[nodiscard]] v1::PathQuery slow_query() const;
  [[nodiscard]] v1::CrowdChanges agents(int count, bool timed) const;
  [[nodiscard]] v1::CrowdChanges shouters() const;
  [[nodiscard]] v1::CrowdChanges fields_and_maps() const;
  [[nodiscard]] v1::CrowdChanges flock() const;
  [[nodiscard]] const v1::Point& place(std::size_t number) const;
  /// Makes a call over and over on each of so many threads.
  void repeat(int threads, const Call& call);

  const Run& run_;
  std::stop_source stop_;
  std::list<Temporary> clones_;
  std::vector<std::jthread> threads_;
};

}  // namespace skulk::cli::load
