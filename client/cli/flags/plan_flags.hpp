#pragma once

#include <string>

#include "client/cli/flags/agent_flags.hpp"

namespace skulk::cli {

inline void add_plan_flags(CLI::App& app, Options& options) {
  add_world_flags(app, options);
  using Query = v1::PathQuery;
  MessageFlags query(app, options.query);
  auto* from = query.point("--from", "Start of a single query", &Query::mutable_start);
  auto* goal = query.point("--to", "Goal of the query", &Query::mutable_goal);
  from->needs(goal);
  const auto other_goal = [](Query& to, const std::string& text) {
    *to.add_other_goals() = parse_point("--or", text);
  };
  all_need(from,
           {goal, query.each("--or", "Alternative goal", other_goal)->type_name("X,Y"),
            query.flag("--partial", "If the goal is unreachable, go as near as possible",
                       &Query::set_allow_partial),
            query.number("--preferred-clearance", "Keep this far from walls where there is room",
                         &Query::set_preferred_clearance)});
  all_need(from, add_agent_flags(query));
  all_need(from, add_travel_flags(query));
  query.number("--latest-arrival", "Latest arrival time on the clock", &Query::set_latest_arrival)
      ->needs("--speed");
  add_queries_flag(app, options)->excludes(from);
  add_picture_flags(app, options);
}

}  // namespace skulk::cli
