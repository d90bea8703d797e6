#include "client/viewer/world/survey.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "client/sdk/requests.hpp"
#include "client/viewer/sketch/crowd.hpp"
#include "client/viewer/sketch/level.hpp"
#include "client/viewer/sketch/paths.hpp"
#include "client/viewer/sketch/shapes.hpp"
#include "client/viewer/sketch/sight.hpp"
#include "client/viewer/world/choices.hpp"
#include "client/viewer/world/edit.hpp"

namespace skulk::viewer {
namespace {

/// No revision tells when another client changes an agent, so they are read again this often.
constexpr std::chrono::seconds kMembersLast{1};
constexpr std::size_t kEventsKept = 5;
constexpr int kHidingSpots = 6;

bool is_same(const google::protobuf::Message& a, const google::protobuf::Message& b) {
  return a.SerializeAsString() == b.SerializeAsString();
}

}  // namespace

Survey::Survey(const sdk::Environment& environment, const sdk::CallOptions& options, Scene& scene)
    : environment_(environment), options_(options), scene_(scene) {
  scene_.events.clear();
}

void Survey::step(double seconds) {
  const Clock::time_point began = Clock::now();
  v1::StepCrowdRequest request;
  request.set_seconds(seconds);
  if (!parts_.empty()) request.set_after_event(state_.last_event());
  v1::StepCrowdResponse reply = environment_.step_crowd(std::move(request), options_);
  if (seconds > 0) scene_.timings["step"] = sdk::Seconds(Clock::now() - began).count();

  if (reply.revision().epoch() != scene_.revision.epoch() ||
      !std::ranges::equal(reply.state().handles(), state_.handles())) {
    recast();
  }
  if (!is_same(reply.state(), state_)) ++motions_;
  changed_ = changed_ || !is_same(reply.revision(), scene_.revision);
  scene_.revision = reply.revision();
  state_ = std::move(*reply.mutable_state());

  std::vector<v1::Event>& events = scene_.events;
  events.insert(events.end(), reply.events().begin(), reply.events().end());
  if (events.size() > kEventsKept) events.erase(events.begin(), events.end() - kEventsKept);
}

bool Survey::read_essentials(const Wishes& wishes) {
  refresh("level", level_stamp(), [&] { read_level(); });
  read_members();
  refresh("guards", fmt::format("{} {}", sight_stamp(), crowd_edits_), [&] { read_guards(); });
  refresh("agents", crowd_stamp(), [&] { read_figures(); });
  read_paths(wishes);
  return std::exchange(changed_, false);
}

bool Survey::read_details(const Wishes& wishes) {
  const bool was_complete = std::exchange(scene_.complete, true);
  const v1::PathQuery& query = wishes.query ? *wishes.query : v1::PathQuery::default_instance();
  read_sight(wishes, query);
  read_graphs(wishes, query.layer());
  if (wishes.shown[kHiding]) {
    refresh_detail("hiding spots", query_stamp(query), [&] { read_hiding_spots(query); });
  }
  read_maps(wishes);
  return std::exchange(changed_, false) || scene_.complete != was_complete;
}

void Survey::refresh(const char* name, const std::string& stamp,
                     const std::function<void()>& read) {
  Part& part = parts_[name];
  if (part.stamp == stamp) return;
  const Clock::time_point began = Clock::now();
  try {
    read();
  } catch (const sdk::Error& error) {
    if (error.code() != grpc::INVALID_ARGUMENT && error.code() != grpc::NOT_FOUND &&
        error.code() != grpc::RESOURCE_EXHAUSTED) {
      throw;
    }
    scene_.tell(fmt::format("Cannot show the {}: {}", name, error.what()));
  }
  const Clock::duration taken = Clock::now() - began;
  part = {stamp, began + 2 * taken};
  scene_.timings[name] = sdk::Seconds(taken).count();
  changed_ = true;
}

void Survey::refresh_detail(const char* name, const std::string& stamp,
                            const std::function<void()>& read) {
  const Part& part = parts_[name];
  if (Clock::now() >= part.rested) return refresh(name, stamp, read);
  if (part.stamp != stamp) scene_.complete = false;
}

void Survey::draw(ViewLayer layer, const std::function<void(Sketch&)>& draw) {
  auto sketch = std::make_shared<Sketch>(middle_of(to_box(scene_.level->bounds())));
  draw(*sketch);
  scene_.sketches[layer] = std::move(sketch);
}

std::string Survey::level_stamp() const {
  return fmt::format("{} {} ", scene_.revision.epoch(), scene_.revision.level_change());
}

std::string Survey::sight_stamp() const {
  return fmt::format("{} {} ", scene_.revision.epoch(), scene_.revision.change());
}

std::string Survey::crowd_stamp() const { return fmt::format("{} {} ", crowd_edits_, motions_); }

std::string Survey::query_stamp(const v1::PathQuery& query) const {
  return fmt::format("{}{} {}", sight_stamp(), query.has_speed() ? scene_.revision.time() : 0,
                     query.SerializeAsString());
}

void Survey::read_level() {
  v1::GetEnvironmentRequest request;
  request.set_include_environment(true);
  scene_.level = std::move(*environment_.get(request, options_).mutable_environment());
  const v1::Environment& level = *scene_.level;
  for (int number = v1::OBSTACLE_KIND_WALL; number <= v1::ObstacleKind_MAX; ++number) {
    const auto kind = static_cast<v1::ObstacleKind>(number);
    draw(layer_of(kind), [&](Sketch& sketch) { draw_obstacles(sketch, level, kind); });
  }
  draw(kZones, [&](Sketch& sketch) { draw_zones(sketch, level); });
  draw(kDoors, [&](Sketch& sketch) { draw_doors_and_links(sketch, level); });
}

void Survey::read_members() {
  if (!state_.handles().empty() && Clock::now() > members_read_ + kMembersLast) recast();
  refresh("members", std::to_string(crowd_edits_), [&] {
    crowd_ = std::move(*environment_.get_crowd({}, options_).mutable_crowd());
    members_read_ = Clock::now();
  });
}

void Survey::read_guards() {
  scene_.guards = guards_among(environment_.list_observers({}, options_), *crowd_);
  draw(kGuards, [&](Sketch& sketch) { draw_guards(sketch, *scene_.guards); });
  draw(kPatrols, [&](Sketch& sketch) { draw_patrols(sketch, *scene_.guards, *crowd_); });
}

void Survey::read_figures() {
  scene_.cast = Cast(crowd_.pointer(), state_, *scene_.cast);
  scene_.minds = environment_.get_minds({}, options_);
  draw(kAgents, [&](Sketch& sketch) { draw_crowd(sketch, *scene_.cast, *scene_.minds); });
}

void Survey::read_paths(const Wishes& wishes) {
  if (!wishes.query) return;
  v1::PathQuery query = *wishes.query;
  query.set_include_corridor(wishes.shown[kCorridor]);
  if (query.depart_time() < scene_.revision.time()) query.clear_depart_time();
  // One of a batch has its error in its status, where it stays for as long as it holds.
  const auto plan = [&] {
    v1::PlanPathsRequest request;
    *request.add_queries() = query;
    return v1::Path(environment_.plan_paths(request, options_).paths().at(0));
  };

  refresh("path", query_stamp(query), [&] {
    scene_.path = plan();
    draw(kPath, [&](Sketch& sketch) { draw_path(sketch, *scene_.path); });
    draw(kCorridor, [&](Sketch& sketch) { draw_corridor(sketch, *scene_.path); });
  });
  if (!wishes.shown[kShortest]) return;
  query.set_stealth_weight(0);
  query.set_include_corridor(false);
  refresh("shortest path", query_stamp(query), [&] {
    scene_.shortest = plan();
    draw(kShortest, [&](Sketch& sketch) { draw_shortest_path(sketch, *scene_.shortest); });
  });
}

void Survey::read_sight(const Wishes& wishes, const v1::PathQuery& query) {
  const auto whole_map = sdk::sight_of<v1::GetVisibilityMapRequest>(query);
  const std::string stamp = sight_stamp() + whole_map.SerializeAsString();

  if (const std::optional<Vec2> point = wishes.hover) {
    refresh("hover", fmt::format("{} {} {}", point->x, point->y, stamp), [&] {
      auto request = sdk::sight_of<v1::GetVisibilityRequest>(query);
      *request.add_points() = to_message(*point);
      scene_.hovered = environment_.get_visibility(request, options_).points().at(0);
    });
  }
  if (wishes.shown[kCones]) {
    refresh("cones", fmt::format("{} {}", wishes.foreseen.value_or(kInfinity), stamp), [&] {
      v1::GetVisibilityPolygonsRequest request;
      request.set_stance(query.stance());
      if (wishes.foreseen) request.set_time(*wishes.foreseen);
      const auto cones = environment_.get_visibility_polygons(request, options_);
      draw(kCones, [&](Sketch& sketch) { draw_cones(sketch, cones, request.has_time()); });
    });
  }
  if (wishes.shown[kVisibility]) {
    refresh_detail("visibility map", stamp, [&] {
      const sdk::VisibilityMap map = environment_.get_visibility_map(whole_map, options_);
      draw(kVisibility, [&](Sketch& sketch) { draw_visibility(sketch, map); });
    });
  }
}

void Survey::read_graphs(const Wishes& wishes, v1::Layer layer) {
  const std::string stamp = level_stamp() + v1::Layer_Name(layer);
  if (wishes.shown[kAxis] || wishes.shown[kNearest]) {
    refresh_detail("medial axis", stamp, [&] {
      v1::GetCorridorMapRequest request;
      request.set_layer(layer);
      const v1::GetCorridorMapResponse map = environment_.get_corridor_map(request, options_);
      draw(kAxis, [&](Sketch& sketch) { draw_axis(sketch, map); });
      draw(kNearest, [&](Sketch& sketch) { draw_nearest_points(sketch, map); });
    });
  }
  if (wishes.shown[kGraph]) {
    refresh_detail("graph", stamp, [&] {
      v1::GetGraphRequest request;
      request.set_layer(layer);
      const v1::GetGraphResponse graph = environment_.get_graph(request, options_);
      draw(kGraph, [&](Sketch& sketch) { draw_graph(sketch, graph); });
    });
  }
}

void Survey::read_hiding_spots(const v1::PathQuery& query) {
  scene_.sketches[kHiding] = nullptr;
  if (!query.has_start()) return;
  auto tactic = sdk::sight_of<v1::TacticalQuery>(query);
  *tactic.mutable_start() = query.start();
  *tactic.mutable_keys() = query.keys();
  *tactic.mutable_filter() = query.filter();
  tactic.set_radius(query.radius());
  tactic.set_layer(query.layer());
  if (query.has_stealth_weight()) tactic.set_stealth_weight(query.stealth_weight());
  if (query.has_speed()) tactic.set_speed(query.speed());
  tactic.set_max_options(kHidingSpots);
  tactic.mutable_hide();
  const v1::TacticalResult spots = environment_.run_tactic(std::move(tactic), options_);
  draw(kHiding, [&](Sketch& sketch) { draw_hiding_spots(sketch, spots); });
}

void Survey::read_maps(const Wishes& wishes) {
  if (wishes.shown[kField]) {
    refresh_detail("field", crowd_stamp() + wishes.field, [&] {
      const std::optional<std::string> id = one_among(field_ids(*crowd_), wishes.field);
      draw(kField, [&](Sketch& sketch) {
        if (id) draw_field(sketch, environment_.get_field(*id, options_));
      });
    });
  }
  if (wishes.shown[kProbability]) {
    refresh_detail("probability map", crowd_stamp() + wishes.team, [&] {
      const std::optional<std::string> id = one_among(mapping_teams(*crowd_), wishes.team);
      draw(kProbability, [&](Sketch& sketch) {
        if (id) draw_probability(sketch, environment_.get_probability_map(*id, options_));
      });
    });
  }
}

}  // namespace skulk::viewer
