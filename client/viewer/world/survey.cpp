#include "client/viewer/world/survey.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "client/draw/crowd.hpp"
#include "client/draw/field.hpp"
#include "client/draw/level.hpp"
#include "client/draw/paths.hpp"
#include "client/draw/sight.hpp"
#include "client/sdk/requests.hpp"
#include "client/viewer/world/choices.hpp"
#include "client/viewer/world/edit.hpp"

namespace skulk::viewer {
namespace {

using draw::DisplayList;

/// No revision tells when another client changes an agent, so they are read again this often.
constexpr std::chrono::seconds kMembersLast{1};
constexpr std::size_t kEventsKept = 5;
constexpr int kHidingSpots = 6;
constexpr double kLeastMemberRadius = 4;  ///< Points.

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
    invalidate_members();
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
  refresh("agents", crowd_stamp(), [&] { read_agents(); });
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

void Survey::set_layer(ViewLayer layer, const std::function<void(DisplayList&)>& fill) {
  DisplayList list;
  fill(list);
  scene_.meshes[layer] =
      std::make_shared<Mesh>(list, draw::middle_of(to_box(scene_.level->bounds())));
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
  for (const v1::ObstacleKind kind : draw::kObstacleKinds) {
    set_layer(layer_of(kind), [&](DisplayList& list) { draw_obstacles(list, level, kind); });
  }
  set_layer(kZones, [&](DisplayList& list) { draw_zones(list, level); });
  set_layer(kDoors, [&](DisplayList& list) {
    draw_doors(list, level);
    draw_link_lines(list, level);
    draw_link_ends(list, level);
  });
}

void Survey::read_members() {
  if (!state_.handles().empty() && Clock::now() > members_read_ + kMembersLast)
    invalidate_members();
  refresh("members", std::to_string(crowd_edits_), [&] {
    crowd_ = std::move(*environment_.get_crowd({}, options_).mutable_crowd());
    members_read_ = Clock::now();
  });
}

void Survey::read_guards() {
  scene_.guards = guards_among(environment_.list_observers({}, options_), *crowd_);
  set_layer(kGuards, [&](DisplayList& list) {
    for (const v1::Observer& guard : *scene_.guards) {
      draw_observer(list, guard.id(), to_vec(guard.position()));
    }
  });
  set_layer(kPatrols, [&](DisplayList& list) {
    for (const v1::Observer& guard : *scene_.guards) draw_patrol(list, guard.patrol());
    for (const v1::Body& body : crowd_->set_bodies()) draw_patrol(list, body.patrol());
    draw_routes(list, *crowd_);
    draw_territories(list, *crowd_);
  });
}

void Survey::read_agents() {
  scene_.crowd = draw::CrowdSnapshot(crowd_.pointer(), state_, *scene_.crowd);
  scene_.minds = environment_.get_minds({}, options_);
  set_layer(kAgents, [&](DisplayList& list) {
    draw_bodies(list, *scene_.crowd, kLeastMemberRadius);
    draw_agent_states(list, *scene_.crowd, *scene_.minds, kLeastMemberRadius);
    draw_agents(list, *scene_.crowd, kLeastMemberRadius);
    add_teams_to_legend(list, *scene_.crowd);
  });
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
    set_layer(kPath, [&](DisplayList& list) {
      draw_path(list, *scene_.path);
      draw_sightings_and_waits(list, *scene_.path);
    });
    set_layer(kCorridor, [&](DisplayList& list) { draw_corridor(list, *scene_.path); });
  });
  if (!wishes.shown[kShortest]) return;
  query.set_stealth_weight(0);
  query.set_include_corridor(false);
  refresh("shortest path", query_stamp(query), [&] {
    scene_.shortest = plan();
    set_layer(kShortest, [&](DisplayList& list) { draw_shortest_path(list, *scene_.shortest); });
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
      set_layer(kCones, [&](DisplayList& list) {
        draw_cone_edges(list, cones);
        if (request.has_time()) draw_future_cones(list, cones);
      });
    });
  }
  if (wishes.shown[kVisibility]) {
    refresh_detail("visibility map", stamp, [&] {
      const sdk::VisibilityMap map = environment_.get_visibility_map(whole_map, options_);
      // A fixed scale, where that will do, keeps the colours still while guards move.
      const float peak = std::max(1.0F, std::ceil(draw::peak_of(map)));
      set_layer(kVisibility, [&](DisplayList& list) { draw_visibility(list, map, peak); });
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
      set_layer(kAxis, [&](DisplayList& list) { draw_axis(list, map); });
      set_layer(kNearest, [&](DisplayList& list) { draw_nearest_points(list, map); });
    });
  }
  if (wishes.shown[kGraph]) {
    refresh_detail("graph", stamp, [&] {
      v1::GetGraphRequest request;
      request.set_layer(layer);
      const v1::GetGraphResponse graph = environment_.get_graph(request, options_);
      set_layer(kGraph, [&](DisplayList& list) { draw_graph(list, graph); });
    });
  }
}

void Survey::read_hiding_spots(const v1::PathQuery& query) {
  scene_.meshes[kHiding] = nullptr;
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
  set_layer(kHiding, [&](DisplayList& list) { draw_hiding_spots(list, spots); });
}

void Survey::read_maps(const Wishes& wishes) {
  if (wishes.shown[kField]) {
    refresh_detail("field", crowd_stamp() + wishes.field, [&] {
      const std::optional<std::string> id = one_among(field_ids(*crowd_), wishes.field);
      set_layer(kField, [&](DisplayList& list) {
        if (id) draw_field(list, environment_.get_field(*id, options_), *id);
      });
    });
  }
  if (wishes.shown[kProbability]) {
    refresh_detail("probability map", crowd_stamp() + wishes.team, [&] {
      const std::optional<std::string> id = one_among(mapping_teams(*crowd_), wishes.team);
      set_layer(kProbability, [&](DisplayList& list) {
        if (id) draw_probability(list, environment_.get_probability_map(*id, options_));
      });
    });
  }
}

}  // namespace skulk::viewer
