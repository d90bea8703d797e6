#include "client/levels/tiled/features.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "client/levels/shapes/messages.hpp"
#include "client/levels/text.hpp"
#include "client/levels/tiled/fields.hpp"
#include "client/levels/tiled/patrol.hpp"
#include "client/levels/tiled/place.hpp"
#include "server/engine/geometry/ring.hpp"

namespace skulk::tiled {
namespace {

using Pieces = std::vector<const Piece*>;

Figure drawn(const Piece& piece) { return figure_of(*piece.object, piece.layer->offset); }

bool is_route(const Piece& piece) {
  return piece.object->shape == Shape::kPolyline || piece.object->shape == Shape::kPolygon;
}

/// The first point of a route, and the middle of anything else.
Vec2 spot_of(const Piece& piece) {
  const Polyline points = drawn(piece).points;
  const Box box = Box::around(points);
  return is_route(piece) ? points.front() : lerp(box.min, box.max, 0.5);
}

bool in_obstacle(const v1::Environment& level, Vec2 point) {
  return std::ranges::any_of(level.obstacles(), [&](const v1::Obstacle& obstacle) {
    Polygon shape{levels::to_ring(obstacle.outline())};
    for (const v1::Ring& hole : obstacle.holes())
      shape.holes.push_back(levels::to_ring(hole.points()));
    return encloses(shape, point);
  });
}

/// The centre line of a rectangle that has more walls just past its ends, or else the longer one.
/// The shape alone cannot tell which way a square door lies.
Polyline across_doorway(const Ring& corners, const v1::Environment& level) {
  const auto middle_line = [&](int first) -> Polyline {
    return {lerp(corners[first], corners[first + 1], 0.5),
            lerp(corners[first + 2], corners[(first + 3) % 4], 0.5)};
  };
  return std::ranges::max(middle_line(0), middle_line(1), {}, [&](const Polyline& line) {
    const auto walled = [&](double t) { return in_obstacle(level, lerp(line[0], line[1], t)); };
    return std::pair(std::ranges::count_if(std::array{-0.01, 1.01}, walled),
                     distance(line[0], line[1]));
  });
}

class FeatureMaker {
 public:
  FeatureMaker(const std::vector<Piece>& pieces, Vec2 cell, SizeBudget& points,
               v1::Scenario& scenario)
      : cell_(cell), points_(points), scenario_(scenario), level_(*scenario.mutable_environment()) {
    for (const Piece& piece : pieces) {
      by_id_[piece.object->id] = &piece;
      by_name_[lower_case(piece.object->name)].push_back(&piece);
      by_role_[piece.role].push_back(&piece);
    }
  }

  void add_all() {
    add_each(Role::kDoor, &FeatureMaker::add_door);
    add_each(Role::kLink, &FeatureMaker::add_link);
    add_each(Role::kGuard, &FeatureMaker::add_guard);
    // A patrol that no guard walks gets a guard of its own.
    std::erase_if(by_role_[Role::kPatrol], [&](const Piece* one) { return walked_.contains(one); });
    add_each(Role::kPatrol, &FeatureMaker::add_guard);
    add_each(Role::kStart, &FeatureMaker::add_query);
  }

 private:
  void add_each(Role role, void (FeatureMaker::*add)(const Piece&)) {
    for (const Piece* piece : by_role_[role]) {
      within(place_of(*piece->layer, *piece->object), [&] { (this->*add)(*piece); });
    }
  }

  /// The other objects that a property refers to, by id or by name. Empty if the property is unset.
  Pieces named_by(const Piece& piece, std::string_view property) {
    const std::string name(piece.object->traits.text(property).value_or("0"));
    if (name == "0") return {};
    Pieces named = by_id_.contains(name) ? Pieces{by_id_[name]} : by_name_[lower_case(name)];
    std::erase(named, &piece);
    if (!named.empty()) return named;
    throw BadInput(
        fmt::format("{}: no other object has the id or name {}", property, excerpt(name)));
  }

  const Piece* one_named_by(const Piece& piece, std::string_view property) {
    const Pieces named = named_by(piece, property);
    if (named.size() < 2) return named.empty() ? nullptr : named.front();
    throw BadInput(fmt::format("{}: {} objects have the name {}", property, named.size(),
                               excerpt(named.front()->object->name)));
  }

  void add_door(const Piece& piece) {
    Polyline line = drawn(piece).points;
    if (piece.object->shape == Shape::kRectangle) line = across_doorway(line, level_);
    if (line.size() != 2 || line[0] == line[1]) {
      throw BadInput("a door needs a rectangle, a tile or a polyline of 2 points");
    }
    v1::Door& door = *level_.add_doors();
    door.set_id(door_ids_.take(piece));
    *door.mutable_from() = levels::to_message(line[0]);
    *door.mutable_to() = levels::to_message(line[1]);
    set_fields(piece.object->traits, door, letters_);
    if (door.state() == v1::DOOR_STATE_UNSPECIFIED) {
      const bool locked = piece.object->traits.flag("locked", !door.keys().empty());
      door.set_state(locked ? v1::DOOR_STATE_LOCKED : v1::DOOR_STATE_OPEN);
    }
  }

  void add_link(const Piece& piece) {
    const Piece* exit = one_named_by(piece, "to");
    if (exit == nullptr && piece.object->shape != Shape::kPolyline) {
      throw BadInput("a link needs a polyline, or the property `to` with the object at its end");
    }
    v1::Link& link = *level_.add_links();
    link.set_id(link_ids_.take(piece));
    *link.mutable_from() = levels::to_message(spot_of(piece));
    *link.mutable_to() =
        levels::to_message(exit != nullptr ? spot_of(*exit) : drawn(piece).points.back());
    set_fields(piece.object->traits, link, letters_);
  }

  void add_guard(const Piece& piece) {
    const Piece* route = one_named_by(piece, "patrol");
    if (route == nullptr && (is_route(piece) || piece.role == Role::kPatrol)) route = &piece;
    Traits traits;
    traits.inherit(piece.object->traits);
    if (route != nullptr) traits.inherit(route->object->traits);

    v1::Observer& observer = *scenario_.add_observers();
    observer.set_id(observer_ids_.take(piece));
    *observer.mutable_position() = levels::to_message(spot_of(piece));
    observer.set_heading_degrees(piece.object->rotation);
    set_fields(traits, observer, letters_);
    if (route == nullptr) return;

    walked_.insert(route);
    const Gait gait{traits.number("speed", cell_.x), traits.number("pause", 0),
                    traits.flag("loop", true)};
    *observer.mutable_patrol() = patrol_along(drawn(*route), spot_of(piece), gait);
    points_.spend(observer.patrol().waypoints_size());
    observer.clear_position();
    observer.clear_heading_degrees();
  }

  void add_query(const Piece& start) {
    Pieces goals = named_by(start, "goal");
    if (goals.empty()) {
      goals = by_name_[lower_case(start.object->name)];
      std::erase_if(goals, [](const Piece* piece) { return piece->role != Role::kGoal; });
    }
    if (goals.empty()) goals = by_role_[Role::kGoal];
    if (goals.empty()) return;
    points_.spend(goals.size());

    v1::PathQuery& query = *scenario_.add_queries();
    query.set_id(query_ids_.take(start));
    *query.mutable_start() = levels::to_message(spot_of(start));
    for (const Piece* goal : goals) {
      *(query.has_goal() ? query.add_other_goals() : query.mutable_goal()) =
          levels::to_message(spot_of(*goal));
    }
    set_fields(start.object->traits, query, letters_);
  }

  Vec2 cell_;
  SizeBudget& points_;
  v1::Scenario& scenario_;
  v1::Environment& level_;
  std::map<std::string, const Piece*> by_id_;
  std::map<std::string, Pieces> by_name_;  ///< Keyed by the name in lower case.
  std::map<Role, Pieces> by_role_;
  std::set<const Piece*> walked_;
  SizeBudget letters_{kMaxCopies, "letters in its tags, keys and teams"};
  Ids door_ids_;
  Ids link_ids_;
  Ids observer_ids_;
  Ids query_ids_;
};

}  // namespace

std::string place_of(const Layer& layer, const Object& object) {
  return fmt::format("{}: object {}", place_of(layer), object.id);
}

std::string Ids::take(const std::string& name) {
  letters_.spend(name.size());
  std::string id = name;
  while (uses_.contains(id)) id = fmt::format("{}-{}", name, ++uses_[name]);
  uses_[id] = 1;
  return id;
}

std::string Ids::take(const Piece& piece) {
  const Object& object = *piece.object;
  return take(object.name.empty() ? fmt::format("{}-{}", name_of(piece.role), object.id)
                                  : object.name);
}

void add_features(const std::vector<Piece>& pieces, Vec2 cell, SizeBudget& points,
                  v1::Scenario& scenario) {
  FeatureMaker(pieces, cell, points, scenario).add_all();
}

}  // namespace skulk::tiled
