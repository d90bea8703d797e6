#pragma once

#include <string>
#include <string_view>

#include "client/cli/flags/common_flags.hpp"

/// The flags that describe an agent, for a PathQuery, a TacticalQuery or a Probe.
namespace skulk::cli {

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
      agent.template add<v1::Layer>("--agent-layer", "Agent type (default ground)",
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
      one_of<v1::Stance>(agent.template add<v1::Stance>(
                             "--stance", "Low obstacles hide a crouched agent", &Agent::set_stance),
                         {{"standing", v1::STANCE_STANDING}, {"crouched", v1::STANCE_CROUCHED}}),
      agent.each("--hide-from", "Team to hide from (default all)", team)->type_name("TEAM"),
      agent.each("--hide-from-id", "Observer to hide from", id)->type_name("ID"),
      agent.number("--sight-radius",
                   "Radius of the disc that can be seen (default: the body's, or 0 without one)",
                   &Agent::set_sight_radius)};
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
      {add_layer_flag(agent),
       agent.each("--key", "Key that the agent holds", key)->type_name("KEY"),
       agent.each("--exclude", "Avoid doors, links and zones with this tag", exclude)
           ->type_name("TAG"),
       agent.each("--price", "Change the cost of doors, links and zones with this tag", price)
           ->type_name("TAG=FACTOR[,EXTRA]")});
  flags.push_back(agent.number("--radius", "Agent radius (default 0)", &Agent::set_radius));
  for (CLI::Option* flag : flags) flag->group("The agent");
  return flags;
}

/// For a query that is answered with paths.
template <class Query>
Flags add_travel_flags(MessageFlags<Query>& query) {
  CLI::Option* speed =
      query.number("--speed", "Top speed; makes the path timed, so it may wait", &Query::set_speed);
  Flags flags{
      speed,
      query
          .number("--depart-time", "Departure time on the clock (default now)",
                  &Query::set_depart_time)
          ->needs(speed),
      query
          .number("--time-margin", "Stay hidden if this many seconds early or late (default 0.25)",
                  &Query::set_time_margin)
          ->needs(speed),
      query.number("--stealth-weight",
                   "Distance worth walking to avoid one unit of exposure (default 10)",
                   &Query::set_stealth_weight),
      query.number("--snap", "How far a blocked start or goal may move (default 2 * radius)",
                   &Query::set_snap_distance)};
  for (CLI::Option* flag : flags) flag->group("The agent");
  return flags;
}

}  // namespace skulk::cli
