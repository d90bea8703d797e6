#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "client/session/flags.hpp"
#include "skulk/v1/probe.pb.h"

/// The flags that describe an agent, for a PathQuery or a Probe, and what a probe asks.
namespace skulk::cli {

using Flags = std::vector<CLI::Option*>;  ///< Those that a function has added.

inline v1::TagPrice parse_price(std::string_view text) {
  const std::size_t equals = text.rfind('=');
  const std::string_view numbers = text.substr(equals + 1);
  const std::size_t comma = numbers.find(',');
  double factor = 0;
  double extra = 0;
  if (equals == std::string_view::npos || !parse_number(numbers.substr(0, comma), factor) ||
      (comma != std::string_view::npos && !parse_number(numbers.substr(comma + 1), extra))) {
    throw CLI::ValidationError("--price", fmt::format("needs TAG=FACTOR[,EXTRA], has {:?}", text));
  }
  v1::TagPrice price;
  price.set_tag(std::string(text.substr(0, equals)));
  price.set_factor(factor);
  price.set_extra(extra);
  return price;
}

template <class Agent>
CLI::Option* add_layer_flag(MessageFlags<Agent>& agent) {
  return one_of<v1::Layer>(
      agent.template add<v1::Layer>("--agent-layer", "Which obstacles bind it (default ground)",
                                    &Agent::set_layer),
      {{"ground", v1::LAYER_GROUND}, {"air", v1::LAYER_AIR}, {"huge", v1::LAYER_HUGE}});
}

template <class Agent>
Flags add_outlook_flags(MessageFlags<Agent>& agent) {
  const auto team = [](Agent& to, const auto& name) { to.mutable_hide_from()->add_teams(name); };
  const auto id = [](Agent& to, const auto& name) {
    to.mutable_hide_from()->add_observer_ids(name);
  };
  return {
      one_of<v1::Stance>(
          agent.template add<v1::Stance>("--stance", "Crouched, it hides behind low obstacles",
                                         &Agent::set_stance),
          {{"standing", v1::STANCE_STANDING}, {"crouched", v1::STANCE_CROUCHED}}),
      agent.each("--hide-from", "A team whose sight counts (default all)", team)->type_name("TEAM"),
      agent.each("--hide-from-id", "An observer whose sight counts", id)->type_name("NAME")};
}

template <class Agent>
Flags add_agent_flags(MessageFlags<Agent>& agent) {
  const auto key = [](Agent& to, const auto& name) { to.add_keys(name); };
  const auto exclude = [](Agent& to, const auto& tag) {
    to.mutable_filter()->add_exclude_tags(tag);
  };
  const auto price = [](Agent& to, const auto& text) {
    *to.mutable_filter()->add_prices() = parse_price(text);
  };
  Flags flags = add_outlook_flags(agent);
  flags.insert(
      flags.end(),
      {add_layer_flag(agent), agent.each("--key", "A key that it holds", key)->type_name("KEY"),
       agent.each("--exclude", "Avoid doors, links and zones with this tag", exclude)
           ->type_name("TAG"),
       agent.each("--price", "Reprice those with this tag", price)
           ->type_name("TAG=FACTOR[,EXTRA]")});
  return flags;
}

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
  at("--clearance", "How far the nearest wall is", &Probe::mutable_clearance);
  at("--watchers", "Who sees the body here", &Probe::mutable_watchers);
  along("--move-ray", "How far the body gets", &Probe::mutable_move_ray);
  along("--sight-ray", "How far sight carries", &Probe::mutable_sight_ray);
  along("--reachable", "Whether there is any way", &Probe::mutable_reachable);
  auto* random = at("--random-point", "A place that the body can get to from here",
                    [](Probe& to) { return to.mutable_random_point()->mutable_from(); });
  const auto seed = [](Probe& to, std::uint64_t n) { to.mutable_random_point()->set_seed(n); };
  probe.add<std::uint64_t>("--seed", "Picks the random point (default 0)", seed)
      ->needs(random)
      ->group("Questions");
}

}  // namespace skulk::cli
