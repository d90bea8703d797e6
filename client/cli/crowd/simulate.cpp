#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <functional>
#include <optional>
#include <stdexcept>
#include <utility>

#include "client/cli/commands.hpp"
#include "client/cli/crowd/report.hpp"
#include "client/cli/crowd/scenario_crowd.hpp"
#include "client/cli/crowd/trace.hpp"
#include "client/cli/interrupt.hpp"
#include "client/cli/output.hpp"
#include "client/cli/session.hpp"
#include "client/levels/file.hpp"
#include "client/levels/import.hpp"
#include "client/picture/picture.hpp"

namespace skulk::cli {
namespace {

using picture::Place;

/// It is begun before the run, so that a bad path shows at once, and an interrupt discards it.
struct OutputFile {
  explicit OutputFile(const std::string& file) : draft(file) {}

  FileDraft draft;
  std::stop_callback<std::function<void()>> on_interrupt{interruption(),
                                                         [this] { draft.discard(); }};
};

/// One line on a terminal, which is rewritten and in the end erased.
class ProgressLine {
 public:
  ProgressLine() = default;
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { write(""); }

  void show(double time, const CrowdReport& report) {
    if (Clock::now() < next_) return;
    next_ = Clock::now() + std::chrono::milliseconds(100);
    write(fmt::format("{:.1f} of {:g} s, {} arrived", time, report.seconds,
                      report.arrival_seconds.size()));
  }

 private:
  using Clock = std::chrono::steady_clock;

  static void write(const std::string& text) {
    if (isatty(STDERR_FILENO) != 0) std::fprintf(stderr, "\r\x1b[K%s", text.c_str());
  }

  Clock::time_point next_;
};

v1::Scenario scenario_to_simulate(const Options& options) {
  v1::Scenario scenario = import_level(options.input, options.level);
  if (scenario.agents().empty()) throw BadInput(options.input, "agents: there are none to move");
  if (const auto fault = lost_aim(scenario)) throw BadInput(options.input, *fault);
  const std::string& drawn = options.picture.field;
  if (!drawn.empty() && std::ranges::count(scenario.fields(), drawn, &v1::Field::id) == 0) {
    throw BadInput(fmt::format("--field: {} has no field {:?}", options.input, drawn));
  }
  if (const std::optional<double> weight = options.crowd.stealth_weight) {
    for (v1::Agent& agent : *scenario.mutable_agents()) agent.set_stealth_weight(*weight);
    for (v1::Field& field : *scenario.mutable_fields()) field.set_stealth_weight(*weight);
  }
  if (options.crowd.timed) {
    for (v1::Agent& agent : *scenario.mutable_agents()) agent.set_timed(true);
  }
  return scenario;
}

/// Calls `take(step, places, reply)` for time 0 and after each step. `places` are in the order of
/// `members`. Meanwhile the service may take `steps_ahead` more.
template <class Take>
void run_steps(const sdk::Environment& environment, const v1::UpdateCrowdResponse& crowd,
               std::int64_t steps, std::int64_t steps_ahead, const Take& take) {
  sdk::TickStream ticks = environment.open_ticks();
  std::vector<std::uint32_t> handles;
  for (const v1::Member& member : crowd.members()) handles.push_back(member.handle());
  std::ranges::sort(handles);
  std::vector<int> slots;
  for (const v1::Member& member : crowd.members()) {
    slots.push_back(std::ranges::lower_bound(handles, member.handle()) - handles.begin());
  }

  std::vector<Place> places(slots.size());
  for (std::int64_t step = 0, sent = 0; step <= steps; ++step) {
    for (; sent <= std::min(step + steps_ahead, steps); ++sent) {
      v1::TickRequest frame;
      frame.set_step_seconds(sent == 0 ? 0 : 1 / kStepsPerSecond);
      ticks.send(std::move(frame));
    }
    const v1::TickResponse reply = ticks.receive();
    if (!reply.errors().empty()) throw std::runtime_error(reply.errors(0).message());
    if (!std::ranges::equal(reply.crowd().handles(), handles)) {
      throw std::runtime_error("another client has changed the crowd");
    }
    const auto& positions = reply.crowd().positions();
    for (std::size_t i = 0; i < slots.size(); ++i) {
      places[i] = {positions[2 * slots[i]], positions[2 * slots[i] + 1]};
    }
    take(step, places, reply);
  }
  ticks.close();
}

/// Adds the places that are at least `spacing` from the last of their trail.
void lengthen(picture::Trails& trails, const v1::UpdateCrowdResponse& crowd,
              std::span<const Place> places, double spacing) {
  for (std::size_t i = 0; i < places.size(); ++i) {
    std::vector<Place>& trail = trails.by_handle[crowd.members(i).handle()];
    if (trail.empty() || distance(trail.back(), places[i]) >= spacing) trail.push_back(places[i]);
  }
}

}  // namespace

void simulate(const Options& options) {
  check_outputs(options);
  const Session session(options, scenario_to_simulate(options));
  const v1::Scenario& scenario = session.scenario();
  v1::CrowdChanges changes = crowd_of(scenario);
  changes.mutable_settings()->set_seed(options.crowd.seed);
  const v1::UpdateCrowdResponse crowd = send_crowd(session.environment(), std::move(changes));

  std::optional<OutputFile> trace;
  std::optional<OutputFile> image;
  if (!options.crowd.trace.empty()) trace.emplace(options.crowd.trace);
  if (!options.image.empty()) image.emplace(options.image);

  const auto steps_in = [](double seconds) { return std::llround(seconds * kStepsPerSecond); };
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
  {
    constexpr std::int64_t kStepsAhead = 8;  // The service steps while earlier steps are written.
    ProgressLine progress;
    run_steps(session.environment(), crowd, steps, meter.follows_clock() ? 0 : kStepsAhead,
              [&](std::int64_t step, std::span<const Place> places, const v1::TickResponse& reply) {
                const double time = step / kStepsPerSecond;
                if (trace) trace->draft.write(lines.line(time, places));
                if (image && step >= steps - trail_steps) lengthen(trails, crowd, places, spacing);
                meter.add(places);
                for (const v1::Event& event : reply.events()) {
                  if (event.kind() == v1::EVENT_KIND_ARRIVED)
                    report.arrival_seconds.push_back(time);
                }
                if (step == steps) report.end = reply.crowd();
                progress.show(time, report);
              });
  }
  report.walks = meter.finish();
  if (image) {
    image->draft.write(picture::draw_crowd_png(session.environment(), trails, options.picture));
    image->draft.commit();
  }
  if (trace) trace->draft.commit();
  print_report(report, options.json);
}

}  // namespace skulk::cli
