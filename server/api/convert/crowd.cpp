#include "server/api/convert/crowd.hpp"

#include "server/api/convert/enums.hpp"
#include "server/api/convert/placements.hpp"

namespace skulk::service {
namespace {

/// The commonest statuses come first, since the table is searched for each agent in each frame.
constexpr EnumTable<v1::AgentStatus, AgentStatus, 9> kAgentStatusTable{
    {{{v1::AGENT_STATUS_MOVING, AgentStatus::kMoving},
      {v1::AGENT_STATUS_ARRIVED, AgentStatus::kArrived},
      {v1::AGENT_STATUS_IDLE, AgentStatus::kIdle},
      {v1::AGENT_STATUS_BODY, AgentStatus::kBody},
      {v1::AGENT_STATUS_WAITING, AgentStatus::kWaiting},
      {v1::AGENT_STATUS_PLANNING, AgentStatus::kPlanning},
      {v1::AGENT_STATUS_ON_LINK, AgentStatus::kOnLink},
      {v1::AGENT_STATUS_STUCK, AgentStatus::kStuck},
      {v1::AGENT_STATUS_UNREACHABLE, AgentStatus::kUnreachable}}}};

constexpr EnumTable<v1::EventKind, EventKind, 12> kEventKindTable{
    {{{v1::EVENT_KIND_ARRIVED, EventKind::kArrived},
      {v1::EVENT_KIND_STUCK, EventKind::kStuck},
      {v1::EVENT_KIND_UNREACHABLE, EventKind::kUnreachable},
      {v1::EVENT_KIND_LINK_ENTERED, EventKind::kLinkEntered},
      {v1::EVENT_KIND_CALM, EventKind::kCalm},
      {v1::EVENT_KIND_SUSPICIOUS, EventKind::kSuspicious},
      {v1::EVENT_KIND_SEARCHING, EventKind::kSearching},
      {v1::EVENT_KIND_ALERT, EventKind::kAlert},
      {v1::EVENT_KIND_DETECTED, EventKind::kDetected},
      {v1::EVENT_KIND_LOST, EventKind::kLost},
      {v1::EVENT_KIND_CAUGHT, EventKind::kCaught},
      {v1::EVENT_KIND_SIGNAL, EventKind::kSignal}}}};

/// Makes room for `count` numbers in an empty array, for the caller to fill.
template <typename Number>
Number* room_for(int count, google::protobuf::RepeatedField<Number>* numbers) {
  numbers->Reserve(count);
  return numbers->AddNAlreadyReserved(count);
}

}  // namespace

void check_counts(const v1::CrowdChanges& message, std::size_t most_members) {
  check_count(message.set_fields_size(), limits::kFields, "set_fields");
  check_count(message.set_trees_size(), limits::kTrees, "set_trees");
  check_count(message.set_teams_size(), limits::kTeams, "set_teams");
  check_count(message.remove_size(), most_members, "remove");
  check_count(message.set_agents_size(), most_members, "set_agents");
  check_count(message.set_bodies_size(), most_members, "set_bodies");
  check_count(message.set_goals_size(), most_members, "set_goals");
  check_count(message.place().handles_size(), most_members, "place.handles");
  check_count(message.remove_fields_size(), limits::kFields, "remove_fields");
  check_count(message.remove_trees_size(), limits::kTrees, "remove_trees");
  check_count(message.remove_teams_size(), limits::kTeams, "remove_teams");
}

CrowdChanges changes_of(const v1::CrowdChanges& message, const OnFault& on_fault) {
  CrowdChanges changes{.clear = message.clear()};
  if (message.has_settings()) {
    const v1::CrowdSettings& settings = message.settings();
    changes.settings = {settings.seed(), settings.steps_per_second(), settings.plans_per_step(),
                        settings.work_per_plan()};
  }
  const auto list = [&](const auto& messages, std::string_view field) {
    return list_from_proto(messages, field, on_fault, limits::kAgents);
  };
  changes.set_fields = list(message.set_fields(), "set_fields");
  changes.set_trees = list(message.set_trees(), "set_trees");
  changes.set_teams = list(message.set_teams(), "set_teams");
  changes.remove = from_proto(message.remove());
  changes.set_agents = list(message.set_agents(), "set_agents");
  changes.set_bodies = list(message.set_bodies(), "set_bodies");
  changes.set_goals = list(message.set_goals(), "set_goals");
  convert_item({"place"}, "", on_fault, [&] { changes.place = from_proto(message.place()); });
  changes.remove_fields = from_proto(message.remove_fields());
  changes.remove_trees = from_proto(message.remove_trees());
  changes.remove_teams = from_proto(message.remove_teams());
  return changes;
}

void write(const CrowdChanges& changes, v1::CrowdChanges* out) {
  out->set_clear(changes.clear);
  if (changes.settings) {
    v1::CrowdSettings* settings = out->mutable_settings();
    settings->set_seed(changes.settings->seed);
    settings->set_steps_per_second(changes.settings->steps_per_second);
    settings->set_plans_per_step(changes.settings->plans_per_step);
    settings->set_work_per_plan(changes.settings->work_per_plan);
  }
  for (const FieldSpec& field : changes.set_fields) write(field, out->add_set_fields());
  for (const TreeSpec& tree : changes.set_trees) write(tree, out->add_set_trees());
  for (const TeamSpec& team : changes.set_teams) write(team, out->add_set_teams());
  write(changes.remove, out->mutable_remove());
  for (const AgentSpec& agent : changes.set_agents) write(agent, out->add_set_agents());
  for (const BodySpec& body : changes.set_bodies) write(body, out->add_set_bodies());
  for (const GoalChange& goal : changes.set_goals) write(goal, out->add_set_goals());
  if (!changes.place.empty()) write(changes.place, out->mutable_place());
  write(changes.remove_fields, out->mutable_remove_fields());
  write(changes.remove_trees, out->mutable_remove_trees());
  write(changes.remove_teams, out->mutable_remove_teams());
}

void write(const CrowdState& state, v1::CrowdState* out) {
  out->set_step(state.step);
  out->set_time(state.time);
  out->set_last_event(state.last_event);
  const int count = static_cast<int>(state.members.size());
  if (count == 0) return;
  std::uint32_t* handle = room_for(count, out->mutable_handles());
  double* position = room_for(2 * count, out->mutable_positions());
  float* velocity = room_for(2 * count, out->mutable_velocities());
  int* status = room_for(count, out->mutable_statuses());
  for (const MemberState& member : state.members) {
    *handle++ = member.handle;
    *position++ = member.position.x;
    *position++ = member.position.y;
    *velocity++ = static_cast<float>(member.velocity.x);
    *velocity++ = static_cast<float>(member.velocity.y);
    *status++ = kAgentStatusTable.to_proto(member.status);
  }
  if (!state.has_eyes) return;
  float* heading = room_for(count, out->mutable_headings_degrees());
  for (const MemberState& member : state.members) {
    *heading++ = static_cast<float>(member.heading_degrees);
  }
}

void write(const std::vector<CrowdEvent>& events, Repeated<v1::Event>* out) {
  for (const CrowdEvent& event : events) {
    v1::Event* message = out->Add();
    message->set_number(event.number);
    message->set_kind(kEventKindTable.to_proto(event.kind));
    message->set_time(event.time);
    message->set_agent_id(event.agent_id);
    message->set_handle(event.handle);
    write(event.position, message->mutable_position());
    message->set_link_id(event.link_id);
    message->set_other_id(event.other_id);
    message->set_signal(event.signal);
  }
}

}  // namespace skulk::service
