#include <spdlog/spdlog.h>

#include <algorithm>
#include <optional>
#include <thread>
#include <utility>

#include "client/cli/analyze/jobs.hpp"
#include "client/cli/analyze/rows.hpp"
#include "client/cli/analyze/survey.hpp"
#include "client/cli/commands.hpp"
#include "client/cli/output_file.hpp"
#include "client/levels/import.hpp"
#include "client/picture/picture.hpp"
#include "client/session/scenario_crowd.hpp"
#include "client/session/session.hpp"

namespace skulk::cli {
namespace {

using analysis::Attempt;
using analysis::Row;

std::vector<Row> empty_rows(const analysis::Options& options) {
  std::vector<Row> rows(1);
  for (const double risk_loving : options.risk_loving) rows.push_back({risk_loving, {}});
  for (Row& row : rows) row.attempts.resize(options.attempts);
  return rows;
}

/// `surveys` is not empty, and uses the map grid of `environment`.
picture::Findings findings_of(const std::vector<Row>& rows,
                              const std::vector<std::vector<bool>>& surveys,
                              const sdk::Environment& environment) {
  using enum picture::Incident::Kind;
  picture::Findings findings;
  for (const Row& row : rows) {
    for (const Attempt& one : row.attempts) {
      if (one.detected_at) findings.incidents.push_back({kDetected, *one.detected_at, !row.risk});
      if (one.caught_at) findings.incidents.push_back({kCaught, *one.caught_at, !row.risk});
    }
  }
  findings.grid = environment.get_visibility_map().grid();
  for (std::size_t cell = 0; cell < surveys.front().size(); ++cell) {
    findings.ever_seen.push_back(
        std::ranges::any_of(surveys, [&](const std::vector<bool>& seen) { return seen[cell]; }));
  }
  return findings;
}

}  // namespace

void analyze(const Options& options) {
  const analysis::Options& asked = options.analysis;
  v1::Scenario scenario = import_level(options.input, options.level);
  if (const auto fault = unknown_steering_target(scenario)) throw BadInput(options.input, *fault);
  const analysis::InfiltrationSetup setup = in_file(
      options.input, [&] { return analysis::InfiltrationSetup(scenario, asked.agent_ids); });
  const Session session(options, std::move(scenario));
  spdlog::set_level(spdlog::level::warn);  // An in-process service would log every clone.
  // Send the whole crowd first, so that an error names a bad item by its index in the scenario.
  const Temporary at_start = session.clone();
  send_crowd(at_start.environment(), crowd_of(session.scenario()));
  std::optional<OutputFile> image;
  if (!options.image.empty()) image.emplace(options.image);

  std::vector<analysis::Job> jobs;
  std::vector<std::vector<bool>> surveys(image ? analysis::kSurveys : 0);
  jobs.reserve(surveys.size());
  for (std::size_t i = 0; i < surveys.size(); ++i) {
    jobs.emplace_back(
        [&, i] { surveys[i] = survey(session.clone().environment(), setup, i, asked); });
  }
  std::vector<Row> rows = empty_rows(asked);
  for (std::size_t i = 0; i < asked.attempts; ++i) {
    for (Row& row : rows) {
      jobs.emplace_back([&, i] {
        row.attempts[i] =
            make_attempt(session.clone().environment(), setup, row.risk, asked.seed + i, asked);
      });
    }
  }
  const std::size_t cores = std::max(std::thread::hardware_concurrency(), 1U);
  analysis::run_jobs(jobs, asked.jobs > 0 ? asked.jobs : cores);

  if (image) {
    const picture::Findings findings = findings_of(rows, surveys, session.environment());
    image->draft.write(
        picture::draw_findings_png(at_start.environment(), findings, options.picture));
    image->draft.commit();
  }
  print_rows(rows, options.json);
}

}  // namespace skulk::cli
