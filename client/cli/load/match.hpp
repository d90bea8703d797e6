#pragma once

#include <cstdint>
#include <stop_token>
#include <string>

#include "client/cli/load/load_stats.hpp"
#include "client/cli/load/script.hpp"
#include "client/sdk/options.hpp"

namespace skulk::cli::load {

/// What the matches of a run share.
struct Run {
  const Options& options;
  const std::string& server;
  const sdk::ClientOptions& client;
  const std::string& source_id;
  const LevelInfo& level_info;
  LoadStats& stats;
};

/// Simulates one game server: connects, clones the source, sends frames on schedule even if earlier
/// frames are unanswered, and deletes its clone. Failed calls are counted in the run's statistics.
void play_match(const Run& run, std::uint32_t number, const std::stop_token& stop);

/// Asks for a temporary clone of the run's source, whose id ends in `suffix`.
[[nodiscard]] v1::CloneEnvironmentRequest clone_request(const Run& run, const std::string& suffix);

}  // namespace skulk::cli::load
