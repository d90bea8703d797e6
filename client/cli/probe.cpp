#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include <string>

#include "client/cli/answer_lines.hpp"
#include "client/cli/commands.hpp"
#include "client/cli/output.hpp"
#include "client/cli/table.hpp"
#include "client/session/session.hpp"

namespace skulk::cli {
namespace {

std::string stop_of(const v1::RayAnswer& ray) {
  return fmt::format("blocked {}at {}, after {:.2f}",
                     ray.door_id().empty() ? "" : fmt::format("by door {} ", ray.door_id()),
                     rounded(ray.point()), ray.distance());
}

std::string answer_of(const v1::ProbeResult& result) {
  switch (result.answer_case()) {
    case v1::ProbeResult::kPlace:
      return result.place().has_point() ? rounded(result.place().point()) : "nowhere";
    case v1::ProbeResult::kClearance:
      if (!result.clearance().has_wall()) return "in a wall";
      return fmt::format("{:.2f}, to {}", result.clearance().distance(),
                         rounded(result.clearance().wall()));
    case v1::ProbeResult::kRay:
      return result.ray().hit() ? stop_of(result.ray()) : "clear";
    case v1::ProbeResult::kWatchers:
      return to_text(result.watchers());
    case v1::ProbeResult::kReachable:
      return result.reachable() ? "yes" : "no";
    case v1::ProbeResult::kPathCheck:
      if (result.path_check().blocked()) return stop_of(result.path_check().block());
      return fmt::format("clear, exposure {:.2f}, cost {:.2f}",
                         result.path_check().path().exposure(), result.path_check().path().cost());
    default:
      return "";
  }
}

/// One bad probe fails the whole batch.
void answer_probes(const Session& session, const Options& options) {
  v1::RunProbesRequest request;
  if (options.probe) {
    *request.add_probes() = *options.probe;
  } else {
    *request.mutable_probes() = session.scenario().probes();
  }
  if (request.probes().empty()) spdlog::warn("the scenario has no probes; see --help");

  const v1::RunProbesResponse response = session.environment().run_probes(request);
  Table table({"PROBE", "QUESTION", "ANSWER"});
  for (int i = 0; i < response.results_size(); ++i) {
    const v1::ProbeResult& result = response.results(i);
    if (result.has_error()) {
      throw options.probe ? BadInput(result.error()) : BadInput(options.input, result.error());
    }
    warn_of(result.warnings());
    table.add(
        {result.id().empty() ? std::to_string(i) : result.id(),
         v1::Probe::descriptor()->FindFieldByNumber(request.probes(i).question_case())->name(),
         answer_of(result)});
  }
  if (options.json) return print_json(session.for_output(response));
  table.print();
}

}  // namespace

void probe(const Options& options) {
  constexpr std::string_view kFlags = "a question, such as --clearance X,Y";
  if (options.probe && !options.lines.empty()) {
    throw BadInput("--queries excludes questions and the agent's flags (see --help)");
  }
  if (options.probe && options.probe->question_case() == v1::Probe::QUESTION_NOT_SET) {
    throw BadInput(fmt::format("the agent's flags need {} (see --help)", kFlags));
  }
  const std::string lines = lines_to_answer(options, options.probe.has_value(), kFlags);
  const Session session(options);
  if (lines.empty()) return answer_probes(session, options);
  const LineAnswerer<v1::Probe, v1::ProbeResult> answerer{
      .ask_one = [&](const v1::Probe& asked) { return session.environment().run_probe(asked); },
      .ask_all =
          [&](const auto& probes) {
            v1::RunProbesRequest request;
            *request.mutable_probes() = probes;
            return session.environment().run_probes(std::move(request)).results();
          }};
  throw_if_refused(answerer.answer(lines));
}

}  // namespace skulk::cli
