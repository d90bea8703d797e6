#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "client/cli/analyze/analyze_options.hpp"
#include "client/cli/crowd/crowd_options.hpp"
#include "client/cli/load/load_options.hpp"
#include "client/picture/picture_options.hpp"
#include "client/session/options.hpp"
#include "skulk/v1/environment.pb.h"
#include "skulk/v1/feature.pb.h"
#include "skulk/v1/observer.pb.h"
#include "skulk/v1/path.pb.h"
#include "skulk/v1/probe.pb.h"
#include "skulk/v1/tactics.pb.h"

namespace skulk::cli {

/// The command-line options. An empty string means not given.
struct Options : SessionOptions {
  bool json = false;

  std::string source_id;  ///< The environment to clone.
  v1::Retention retention;
  std::optional<double> advance;  ///< Seconds to add to the environment's clock.
  std::string lines;              ///< A file of JSON lines; "-" is standard input.
  std::string out;

  std::optional<v1::PathQuery> query;
  std::optional<v1::Probe> probe;
  std::optional<v1::TacticalQuery> tactic;
  std::vector<v1::Point> points;
  std::optional<v1::Observer> observer;
  std::vector<std::string> observer_ids;
  bool clear_observers = false;
  std::string changes;  ///< A file of LevelChanges or CrowdChanges; "-" is standard input.
  std::vector<std::string> door_ids;
  v1::DoorState door_state = v1::DOOR_STATE_UNSPECIFIED;
  std::uint64_t expected_level_change = 0;

  std::string image;
  picture::Options picture;

  CrowdOptions crowd;
  analysis::Options analysis;
  load::Options load;
};

}  // namespace skulk::cli
