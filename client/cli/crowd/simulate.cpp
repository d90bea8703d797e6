#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <stdexcept>
#include <utility>

#include "client/cli/commands.hpp"
#include "client/cli/crowd/report.hpp"
#include "client/cli/crowd/steps.hpp"
#include "client/cli/crowd/trace.hpp"
#include "client/cli/output_file.hpp"
#include "client/cli/progress_line.hpp"
#include "client/levels/import.hpp"
#include "client/picture/picture.hpp"
#include "client/session/scenario_crowd.hpp"
#include "client/session/session.hpp"

namespace skulk::cli {
namespace {

/// Checks that the scenario has agents, and everything that the flags ask to draw.
void check_scenario(const v1::Scenario& scenario, const std::string& file, const Options& options) {
  if (scenario.agents().empty()) throw BadInput(file, "agents: there are none to move");
  const std::string& drawn = options.picture.field;
  if (!drawn.empty() && std::ranges::count(scenario.fields(), drawn, &v1::Field::id) == 0) {
    throw BadInput(fmt::format("--field: {} has no field {:?}", file, drawn));
  }
  if (const std::optional<std::string>& id = options.picture.team) {
    const auto team = std::ranges::find(scenario.teams(), *id, &v1::Team::id);
    if (team == scenario.teams().end() || !team->has_probability_map()) {
      throw BadInput(
          fmt::format("--probability: {} has no team {:?} with a probability_map", file, *id));
    }
  }
}

v1::Scenario scenario_to_simulate(const Options& options) {
  if (!options.saved_world.empty()) return {};
  if (options.input.empty()) throw BadInput("give a SCENARIO file or --load FILE (see --help)");
  v1::Scenario scenario = import_level(options.input, options.level);
  check_scenario(scenario, options.input, options);
  if (const auto fault = unknown_steering_target(scenario)) throw BadInput(options.input, *fault);
  if (const std::optional<double> weight = options.crowd.stealth_weight) {
    for (v1::Agent& agent : *scenario.mutable_agents()) agent.set_stealth_weight(*weight);
    for (v1::Field& field : *scenario.mutable_fields()) field.set_stealth_weight(*weight);
  }
  if (options.crowd.timed) {
    for (v1::Agent& agent : *scenario.mutable_agents()) agent.set_timed(true);
  }
  return scenario;
}

/// Sets up a scenario's crowd, or takes over a saved world's. The reply lists agents and bodies.
v1::UpdateCrowdResponse start_crowd(const Session& session, const Options& options) {
  const v1::Scenario& scenario = session.scenario();
  if (options.saved_world.empty()) {
    v1::CrowdChanges changes = crowd_of(scenario);
    changes.mutable_settings()->set_seed(options.crowd.seed);
    changes.mutable_settings()->set_work_per_plan(options.crowd.work_per_plan);
    return send_crowd(session.environment(), std::move(changes));
  }
  check_scenario(scenario, options.saved_world, options);
  // This command steps the crowd itself, even if a server was stepping it when it was saved.
  v1::CrowdChanges changes;
  *changes.mutable_settings() = session.environment().get_crowd().crowd().settings();
  changes.mutable_settings()->set_steps_per_second(0);
  v1::UpdateCrowdResponse crowd = session.environment().update_crowd(std::move(changes));
  const auto list = [&](const auto& members) {
    for (const auto& given : members) {
      v1::Member* member = crowd.add_members();
      member->set_id(given.id());
      member->set_handle(given.handle());
    }
  };
  list(scenario.agents());
  list(scenario.bodies());
  return crowd;
}

/// Calls `take(step, places, in_link, reply)` for time 0 and after each step. The lists are in the
/// order of `crowd.members()`. The service may run up to `steps_ahead` steps ahead.
template <class Take>
void run_steps(const sdk::Environment& environment, const v1::UpdateCrowdResponse& crowd,
               std::int64_t steps, std::int64_t steps_ahead, const Take& take) {
  std::vector<std::uint32_t> handles;
  for (const v1::Member& member : crowd.members()) handles.push_back(member.handle());
  std::ranges::sort(handles);
  std::vector<int> slots;
  for (const v1::Member& member : crowd.members()) {
    slots.push_back(std::ranges::lower_bound(handles, member.handle()) - handles.begin());
  }

  std::vector<Vec2> places(slots.size());
  std::vector<bool> in_link(slots.size());
  take_steps(environment, steps, steps_ahead,
             [&](std::int64_t step, const v1::TickResponse& reply) {
               if (!std::ranges::equal(reply.crowd_state().handles(), handles)) {
                 throw std::runtime_error("another client has changed the crowd");
               }
               const auto& positions = reply.crowd_state().positions();
               for (std::size_t i = 0; i < slots.size(); ++i) {
                 places[i] = {positions[2 * slots[i]], positions[2 * slots[i] + 1]};
                 in_link[i] = reply.crowd_state().statuses(slots[i]) == v1::AGENT_STATUS_ON_LINK;
               }
               take(step, places, in_link, reply);
               return true;
             });
}

/// Appends each position that is at least `spacing` from the end of its trail.
void lengthen(picture::Trails& trails, const v1::UpdateCrowdResponse& crowd,
              std::span<const Vec2> places, double spacing) {
  for (std::size_t i = 0; i < places.size(); ++i) {
    std::vector<Vec2>& trail = trails.by_handle[crowd.members(i).handle()];
    if (trail.empty() || distance(trail.back(), places[i]) >= spacing) trail.push_back(places[i]);
  }
}

/// The status of an agent with a tree refers to its current order. Make it refer to the goal.
void judge_by_goals(const v1::CrowdChanges& crowd, v1::CrowdState& state) {
  for (const v1::Agent& agent : crowd.set_agents()) {
    if (agent.tree().empty()) continue;
    const int slot =
        std::ranges::lower_bound(state.handles(), agent.handle()) - state.handles().begin();
    if (agent.arrived()) {
      state.set_statuses(slot, v1::AGENT_STATUS_ARRIVED);
    } else if (state.statuses(slot) == v1::AGENT_STATUS_ARRIVED) {
      state.set_statuses(slot, v1::AGENT_STATUS_IDLE);
    }
  }
}

}  // namespace

void simulate(const Options& options) {
  const Session session(options, scenario_to_simulate(options));
  const v1::Scenario& scenario = session.scenario();
  const v1::UpdateCrowdResponse crowd = start_crowd(session, options);
  // Round, so that a trace that resumes at a whole step has the same times as an unbroken trace.
  const double start = crowd.revision().time() * kStepsPerSecond;
  const double first_step = std::abs(start - std::round(start)) < 1e-3 ? std::round(start) : start;
  if (!options.picture.enemy.empty()) {  // Report an unknown enemy before the run.
    std::ignore =
        session.environment().get_probability_map(picture::probability_request(options.picture));
  }

  std::optional<OutputFile> trace;
  std::optional<OutputFile> image;
  std::optional<OutputFile> saved;
  if (!options.out.empty()) saved.emplace(options.out);
  if (!options.crowd.trace.empty()) trace.emplace(options.crowd.trace);
  if (!options.image.empty()) image.emplace(options.image);

  const std::int64_t steps = steps_in(options.crowd.seconds);
  const std::int64_t trail_steps = std::min<std::int64_t>(
      steps, steps_in(options.crowd.trail_seconds.value_or(options.crowd.seconds)));
  const v1::Box& bounds = scenario.environment().bounds();
  const double spacing =
      std::max(bounds.max().x() - bounds.min().x(), bounds.max().y() - bounds.min().y()) / 1000;

  TraceLines lines(scenario);
  ExposureMeter meter(session.environment(), scenario, spacing);
  picture::Trails trails{{}, trail_steps / kStepsPerSecond, trail_steps < steps};
  CrowdReport report;
  report.seconds = steps / kStepsPerSecond;
  report.watched =
      !scenario.teams().empty() || std::ranges::any_of(scenario.agents(), &v1::Agent::has_eyes);
  if (options.crowd.events) report.events.emplace();
  {
    ProgressLine progress;
    run_steps(session.environment(), crowd, steps, meter.follows_clock() ? 0 : kStepsAhead,
              [&](std::int64_t step, std::span<const Vec2> places, const std::vector<bool>& in_link,
                  const v1::TickResponse& reply) {
                const double time = step / kStepsPerSecond;
                if (trace)
                  trace->draft.write(lines.line((first_step + step) / kStepsPerSecond, places));
                if (image && step >= steps - trail_steps) lengthen(trails, crowd, places, spacing);
                meter.add(places, in_link);
                report.add(reply.events(), time);
                if (step == steps) report.end = reply.crowd_state();
                progress.show([&] {
                  return fmt::format("{:.1f} of {:g} s, {} arrived", time, report.seconds,
                                     report.arrival_seconds.size());
                });
              });
  }
  report.walks = meter.finish();
  if (std::ranges::any_of(scenario.agents(),
                          [](const v1::Agent& agent) { return !agent.tree().empty(); })) {
    v1::GetCrowdResponse end = session.environment().get_crowd();
    judge_by_goals(end.crowd(), *end.mutable_state());
    report.end = end.state();
  }
  if (image) {
    image->draft.write(picture::draw_crowd_png(session.environment(), trails, options.picture));
    image->draft.commit();
  }
  if (saved) {
    saved->draft.write(session.environment().save().data());
    saved->draft.commit();
  }
  if (trace) trace->draft.commit();
  print_report(report, options.json);
}

}  // namespace skulk::cli
