#pragma once

#include <string>

#include "client/cli/flags/common_flags.hpp"

namespace skulk::cli {

inline void add_observer_flags(CLI::App& app, Options& options) {
  using Observer = v1::Observer;
  MessageFlags observer(app, options.observer);
  auto* one = observer.add<std::string>("ID", "The id of one observer",
                                        [](Observer& to, const std::string& id) { to.set_id(id); });
  auto* eye = observer.point("--at", "Its eye", &Observer::mutable_position);
  one->needs(eye);
  const auto team = [](Observer& to, const std::string& id) { to.set_team(id); };
  all_need(
      one,
      {eye,
       observer.number("--heading", "Degrees from +x towards +y", &Observer::set_heading_degrees),
       observer.number("--fov", "Degrees of view (default 360)", &Observer::set_fov_degrees),
       observer.number("--range", "How far it sees (default no limit)", &Observer::set_range),
       observer.number("--intensity", "How well it sees (default 1)", &Observer::set_intensity),
       one_of<v1::Falloff>(
           observer.add<v1::Falloff>("--falloff", "How its sight fades", &Observer::set_falloff),
           {{"none", v1::FALLOFF_NONE},
            {"linear", v1::FALLOFF_LINEAR},
            {"quadratic", v1::FALLOFF_QUADRATIC}}),
       observer.number("--radius", "Of its body, which paths keep clear of", &Observer::set_radius),
       observer.add<std::string>("--team", "Its team", team)->type_name("TEAM"),
       observer.point("--velocity", "What timed queries expect of it, in units a second",
                      &Observer::mutable_velocity),
       observer.number("--horizon", "For so many seconds (default 3)",
                       &Observer::set_horizon_seconds),
       observer.number("--widening", "Degrees a second that its view gains until then (default 20)",
                       &Observer::set_widening_degrees_per_second)});
  app.add_option("--file", options.lines, "Observers as JSON lines; - for stdin")
      ->type_name("FILE");
  app.add_flag("--replace", options.clear_observers, "Remove all the others");
}

inline void add_observer_removal_flags(CLI::App& app, Options& options) {
  app.add_flag("--all", options.clear_observers, "Remove every observer")
      ->excludes(app.add_option("ID", options.observer_ids, "The observers' ids"));
}

}  // namespace skulk::cli
