#include <fmt/format.h>

#include "server/engine/level/checks.hpp"
#include "server/engine/level/limits.hpp"
#include "server/engine/level/validate.hpp"

namespace skulk {
namespace {

/// Checks a path that a client sends back. The two field names are for error messages.
template <typename Route>
void check_route(const Route& route, std::string_view points_field, std::string_view links_field) {
  must::be_points(route.points, 1, limits::kPathPoints, points_field);
  std::size_t first_free = 0;
  must::each(route.links, links_field, [&](const LinkUse& use) {
    must::be_name(use.link_id, "link_id");
    if (use.point_index >= route.points.size() - 1) {
      throw InvalidInput("point_index", fmt::format("is {}, and the path has {} legs",
                                                    use.point_index, route.points.size() - 1));
    }
    if (use.point_index < first_free) {
      throw InvalidInput("point_index", fmt::format("must be above that of the link before, is {}",
                                                    use.point_index));
    }
    first_free = use.point_index + 1;
  });
}

void check_question(const ask::NearestFree& question) {
  must::be_point(question.point, "nearest_free.point.");
  if (question.max_distance == kInfinity) return;
  must::be_length(question.max_distance, "nearest_free.max_distance");
}

void check_question(const ask::Clearance& question) {
  must::be_point(question.point, "clearance.");
}

void check_question(const ask::MoveRay& ray) {
  must::be_point(ray.from, "move_ray.from.");
  must::be_point(ray.to, "move_ray.to.");
}

void check_question(const ask::SightRay& ray) {
  must::be_point(ray.from, "sight_ray.from.");
  must::be_point(ray.to, "sight_ray.to.");
}

void check_question(const ask::Watchers& question) { must::be_point(question.center, "watchers."); }

void check_question(const ask::Reachable& ends) {
  must::be_point(ends.from, "reachable.from.");
  must::be_point(ends.to, "reachable.to.");
}

void check_question(const ask::RandomPoint& question) {
  must::be_point(question.from, "random_point.from.");
  if (question.max_distance == kInfinity) return;
  must::be_positive(question.max_distance, limits::kCoordinate, "random_point.max_distance");
}

void check_question(const ask::CheckPath& path) {
  check_route(path, "path_check.points", "path_check.links");
  must::be_within(path.stealth_weight, 0, limits::kStealthWeight, "path_check.stealth_weight");
}

void check_timing(const Timing& timing, double now) {
  const auto check_order = [](double time, double earliest, std::string_view field,
                              std::string_view what) {
    if (time < earliest) {
      throw InvalidInput(field,
                         fmt::format("must not be before {} ({}), is {}", what, earliest, time));
    }
    validate_time(time, field);
  };
  must::be_within(timing.speed, limits::kLeastRate, limits::kRate, "speed");
  must::be_within(timing.margin, 0, limits::kTimeMargin, "time_margin");
  const double departure = timing.depart_time.value_or(now);
  check_order(departure, now, "depart_time", "the environment's time");
  if (timing.latest_arrival == kInfinity) return;
  check_order(timing.latest_arrival, departure, "latest_arrival", "the departure");
}

}  // namespace

void validate(const ObserverSet& set, std::string_view teams_field, std::string_view ids_field) {
  must::be_names(set.teams, teams_field, 0);
  must::be_few(set.observer_ids.size(), limits::kObservers, ids_field, "ids");
}

void validate(const Profile& profile) {
  if (profile.observer_filter.hide_from) {
    validate(*profile.observer_filter.hide_from, "hide_from.teams", "hide_from.observer_ids");
  }
  must::be_length(profile.observer_filter.sight_radius.value_or(0), "sight_radius");
  must::be_names(profile.keys, "keys");
  must::be_names(profile.filter.exclude_tags, "filter.exclude_tags");
  must::be_few(profile.filter.prices.size(), limits::kNames, "filter.prices", "prices");
  must::each(profile.filter.prices, "filter.prices", [](const TagPrice& price) {
    must::be_name(price.tag, "tag");
    must::be_within(price.factor, 0, limits::kPrice, "factor");
    must::be_within(price.extra, 0, limits::kPrice, "extra");
  });
}

void validate(const PathQuery& query, double now) {
  must::be_point(query.start, "start.");
  must::be_point(query.goal, "goal.");
  must::be_length(query.radius, "radius");
  must::be_within(query.stealth_weight, 0, limits::kStealthWeight, "stealth_weight");
  must::be_length(query.snap_distance.value_or(0), "snap_distance");
  must::be_length(query.preferred_clearance, "preferred_clearance");
  if (query.budget.max_seconds != kInfinity) {
    must::be_positive(query.budget.max_seconds, limits::kCoordinate, "budget.max_seconds");
  }
  validate(query.profile);
  must::be_points(query.other_goals, 0, limits::kOtherGoals, "other_goals");
  if (query.previous) {
    check_route(*query.previous, "previous.points", "previous.links");
    must::be_within(query.previous->margin, 0, 1, "previous.margin");
  }
  if (query.timing) check_timing(*query.timing, now);
}

void validate(const Probe& probe) {
  must::be_length(probe.radius, "radius");
  validate(probe.profile);
  std::visit([](const auto& question) { check_question(question); }, probe.question);
}

}  // namespace skulk
