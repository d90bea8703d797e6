#pragma once

#include <string>
#include <utility>

#include "client/cli/flags/agent_flags.hpp"

namespace skulk::cli {

inline void add_question_flags(MessageFlags<v1::Probe>& probe) {
  using v1::Probe;
  const auto unasked = [](Probe& to, const std::string& flag) -> Probe& {
    if (to.question_case() == Probe::QUESTION_NOT_SET) return to;
    throw CLI::ValidationError(flag, "only one question may be asked");
  };
  const auto at = [&](const std::string& flag, const char* help, auto point_of) {
    const auto set = [=](Probe& to, const std::string& text) {
      *std::invoke(point_of, unasked(to, flag)) = parse_point(flag, text);
    };
    return probe.add<std::string>(flag, help, set)->type_name("X,Y")->group("Questions");
  };
  const auto along = [&](const std::string& flag, const char* help, v1::Ray* (Probe::*ray_of)()) {
    using Ends = std::pair<std::string, std::string>;
    const auto set = [=](Probe& to, const Ends& ends) {
      v1::Ray& ray = *std::invoke(ray_of, unasked(to, flag));
      *ray.mutable_from() = parse_point(flag, ends.first);
      *ray.mutable_to() = parse_point(flag, ends.second);
    };
    probe.add<Ends>(flag, help, set)->type_name("X,Y X,Y")->group("Questions");
  };
  at("--nearest-free", "The nearest place where the body fits",
     [](Probe& to) { return to.mutable_nearest_free()->mutable_point(); });
  at("--clearance", "The distance to the nearest wall", &Probe::mutable_clearance);
  at("--watchers", "The observers that see the body here", &Probe::mutable_watchers);
  along("--move-ray", "Raycast for walking", &Probe::mutable_move_ray);
  along("--sight-ray", "Raycast for line of sight", &Probe::mutable_sight_ray);
  along("--reachable", "Whether a path joins the two points", &Probe::mutable_reachable);
  auto* random = at("--random-point", "A random place that is reachable from here",
                    [](Probe& to) { return to.mutable_random_point()->mutable_from(); });
  const auto seed = [](Probe& to, const std::string& text) {
    to.mutable_random_point()->set_seed(parse_seed(text));
  };
  probe.add<std::string>("--seed", "Random seed (default 0)", seed)
      ->type_name("N")
      ->needs(random)
      ->group("Questions");
}

inline void add_probe_flags(CLI::App& app, Options& options) {
  add_world_flags(app, options);
  add_queries_flag(app, options);
  MessageFlags probe(app, options.probe);
  add_question_flags(probe);
  add_agent_flags(probe);
}

}  // namespace skulk::cli
