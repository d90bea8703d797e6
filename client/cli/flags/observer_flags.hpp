#pragma once

#include <string>

#include "client/cli/flags/common_flags.hpp"

namespace skulk::cli {

inline void add_observer_flags(CLI::App& app, Options& options) {
  using Observer = v1::Observer;
  MessageFlags observer(app, options.observer);
  auto* one = observer.add<std::string>("ID", "The id of one observer",
                                        [](Observer& to, const std::string& id) { to.set_id(id); });
  auto* eye = observer.point("--at", "Position of the eye", &Observer::mutable_position);
  one->needs(eye);
  const auto team = [](Observer& to, const std::string& id) { to.set_team(id); };
  all_need(
      one,
      {eye,
       observer.number("--heading", "View direction, in degrees from +x towards +y",
                       &Observer::set_heading_degrees),
       observer.number("--fov", "Field of view in degrees (default 360)",
                       &Observer::set_fov_degrees),
       observer.number("--range", "Sight range (default no limit)", &Observer::set_range),
       observer.number("--intensity", "Visibility at distance 0 (default 1)",
                       &Observer::set_intensity),
       one_of<v1::Falloff>(
           observer.add<v1::Falloff>("--falloff", "How sight fades with distance (default none)",
                                     &Observer::set_falloff),
           {{"none", v1::FALLOFF_NONE},
            {"linear", v1::FALLOFF_LINEAR},
            {"quadratic", v1::FALLOFF_QUADRATIC}}),
       observer.number("--radius", "Body radius, which paths keep clear of", &Observer::set_radius),
       observer.add<std::string>("--team", "The observer's team", team)->type_name("TEAM"),
       observer.point("--velocity", "Velocity that timed queries expect, in units a second",
                      &Observer::mutable_velocity),
       observer.number("--horizon", "Seconds for which the velocity holds (default 3)",
                       &Observer::set_horizon_seconds),
       observer.number("--widening",
                       "Degrees a second that the view widens until the horizon (default 20)",
                       &Observer::set_widening_degrees_per_second)});
  app.add_option("--file", options.lines, "Observers as JSON lines; - for stdin")
      ->type_name("FILE");
  app.add_flag("--replace", options.clear_observers, "Remove all other observers");
}

inline void add_observer_removal_flags(CLI::App& app, Options& options) {
  app.add_flag("--all", options.clear_observers, "Remove every observer")
      ->excludes(app.add_option("ID", options.observer_ids, "The observers' ids"));
}

}  // namespace skulk::cli
