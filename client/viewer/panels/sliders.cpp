#include "client/viewer/panels/sliders.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "client/viewer/panels/widgets.hpp"
#include "client/viewer/panels/words.hpp"

namespace skulk::viewer {
namespace {

constexpr Span kWeights{0, 100, "%.1f", true};

Span radii(const Desk& desk) { return {0, desk.bounds().longer_side() / 25}; }

template <class Traveller>
double weight_of(const Traveller& traveller) {
  return traveller.has_stealth_weight() ? traveller.stealth_weight() : 10;
}

void show_query_choice(Desk& desk) {
  std::vector<std::string> names;
  names.reserve(desk.queries.size());
  for (const v1::PathQuery& query : desk.queries) {
    names.push_back(query.id().empty() ? std::to_string(names.size() + 1) : query.id());
  }
  desk.query_index = choice("query", names, desk.query_index).value_or(desk.query_index);
}

void set_speed(v1::PathQuery& query, double speed) {
  query.set_speed(speed);
  if (speed > 0) return;
  query.clear_speed();
  query.clear_depart_time();
  query.clear_latest_arrival();
  query.clear_time_margin();
}

void show_query(Desk& desk) {
  if (desk.queries.size() > 1) show_query_choice(desk);
  v1::PathQuery& query = *desk.query();
  const std::string before = query.SerializeAsString();
  if (const auto radius = slider("radius", query.radius(), radii(desk))) query.set_radius(*radius);
  if (const auto weight = slider("stealth weight", weight_of(query), kWeights)) {
    query.set_stealth_weight(*weight);
  }
  const Span speeds{0, desk.bounds().longer_side() / 5, query.has_speed() ? "%.1f" : "untimed"};
  if (const auto speed = slider("speed", query.speed(), speeds)) set_speed(query, *speed);
  if (const auto layer = layer_choice(query.layer())) query.set_layer(*layer);
  bool crouched = query.stance() == v1::STANCE_CROUCHED;
  if (ImGui::Checkbox("crouched", &crouched)) {
    query.set_stance(crouched ? v1::STANCE_CROUCHED : v1::STANCE_STANDING);
  }
  if (query.SerializeAsString() != before) desk.send(QueriesChanged{});

  text(words_for(*desk.scene->path), draw::kPathBlue);
  if (desk.view.shown[kShortest] && !desk.scene->shortest->points().empty()) {
    hint("shortest:\n" + words_for(*desk.scene->shortest));
  }
}

/// Those whom the sliders change.
struct Group {
  std::vector<const v1::Observer*> guards;
  std::vector<const v1::Agent*> agents;
};

Group group_of(const Desk& desk) {
  const std::set<std::string>& chosen = desk.selection.actors;
  const auto counts = [&](const std::string& id) { return chosen.empty() || chosen.contains(id); };
  Group group;
  for (const v1::Observer& guard : *desk.scene->guards) {
    if (counts(guard.id())) group.guards.push_back(&guard);
  }
  for (const CrowdMember& member : desk.scene->crowd->members()) {
    if (member.agent != nullptr && counts(member.id())) group.agents.push_back(member.agent);
  }
  return group;
}

/// Calls `tweak(edit, value)` if it is moved, to fill in an edit of the group.
template <class Tweaker>
void group_slider(Desk& desk, const Group& group, const char* label, double value, const Span& span,
                  const Tweaker& tweak) {
  ImGui::BeginDisabled(!desk.editing);
  const std::optional<double> moved = slider(label, value, span);
  if (ImGui::IsItemActivated()) desk.slider_gesture = desk.new_gesture();
  ImGui::EndDisabled();
  if (!moved) return;
  Edit edit{.gesture = desk.slider_gesture};
  for (const v1::Observer* guard : group.guards) edit.chosen.actors.insert(guard->id());
  for (const v1::Agent* agent : group.agents) edit.chosen.actors.insert(agent->id());
  tweak(edit, *moved);
  desk.edit(std::move(edit));
}

/// The sliders show the values of `first`, an Observer or Eyes.
template <class Eyes>
void show_sight(Desk& desk, const Group& group, const Eyes& first) {
  const auto of_eyes = [](auto set) {
    return [set](Edit& edit, double value) {
      edit.guard = [=](v1::Observer& guard) { set(guard, value); };
      edit.agent = [=](v1::Agent& agent) {
        if (agent.has_eyes()) set(*agent.mutable_eyes(), value);
      };
    };
  };
  group_slider(desk, group, "field of view", first.has_fov_degrees() ? first.fov_degrees() : 360,
               {1, 360, "%.0f°"},
               of_eyes([](auto& eyes, double degrees) { eyes.set_fov_degrees(degrees); }));

  const double across = std::ceil(length(desk.bounds().size()));
  const double range = first.has_range() ? first.range() : across;
  group_slider(desk, group, "range", range,
               {across / 100, across, first.has_range() ? "%.2f" : "no limit"},
               of_eyes([across](auto& eyes, double reach) {
                 eyes.set_range(reach);
                 if (reach >= across) eyes.clear_range();
               }));
}

void show_agents(Desk& desk, const Group& group) {
  const auto of_agents = [](void (v1::Agent::*set)(double)) {
    return [set](Edit& edit, double value) {
      edit.agent = [=](v1::Agent& agent) { (agent.*set)(value); };
    };
  };
  const v1::Agent& first = *group.agents.front();
  ImGui::PushID("agents");
  group_slider(desk, group, "radius", first.radius(), radii(desk),
               of_agents(&v1::Agent::set_radius));
  group_slider(desk, group, "stealth weight", weight_of(first), kWeights,
               of_agents(&v1::Agent::set_stealth_weight));
  group_slider(desk, group, "risk loving", first.has_risk_loving() ? first.risk_loving() : 0.5,
               {0, 1}, of_agents(&v1::Agent::set_risk_loving));
  ImGui::PopID();
}

void show_chosen(Desk& desk, const CrowdMember& member) {
  ImGui::Checkbox("Follow it (F)", &desk.following);
  text(fmt::format("{}: {}", member.id(), words_for(member.status)));
  for (const v1::Mind& mind : desk.scene->minds->minds()) {
    if (mind.handle() == member.handle) text(words_for(mind), draw::kPathBlue);
  }
  if (desk.editing && member.agent != nullptr) hint("The arrow keys drive it.");
}

}  // namespace

void show_sliders(Desk& desk) {
  if (!desk.queries.empty() && heading("Path")) show_query(desk);

  const Group group = group_of(desk);
  const auto titled = [&](const char* whom) {
    const char* const which = desk.selection.actors.empty() ? "All" : "Selected";
    return heading(fmt::format("{0} {1}###{1}", which, whom).c_str());
  };
  const auto seeing = std::ranges::find_if(group.agents, &v1::Agent::has_eyes);
  if (!group.guards.empty()) {
    if (titled("guards")) show_sight(desk, group, *group.guards.front());
  } else if (seeing != group.agents.end()) {
    if (titled("guards")) show_sight(desk, group, (*seeing)->eyes());
  }
  if (!group.agents.empty() && titled("agents")) show_agents(desk, group);
  if (const CrowdMember* const member = desk.chosen_member()) show_chosen(desk, *member);
}

std::optional<v1::Layer> layer_choice(v1::Layer current) {
  const std::array<std::string, 3> names{"ground", "air", "huge"};
  const auto picked = choice("layer", names, std::max(current - v1::LAYER_GROUND, 0));
  if (!picked) return std::nullopt;
  return static_cast<v1::Layer>(v1::LAYER_GROUND + *picked);
}

}  // namespace skulk::viewer
