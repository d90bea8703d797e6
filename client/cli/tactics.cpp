#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include <string>
#include <vector>

#include "client/cli/answer_lines.hpp"
#include "client/cli/commands.hpp"
#include "client/cli/output.hpp"
#include "client/cli/table.hpp"
#include "client/levels/file.hpp"
#include "client/picture/picture.hpp"
#include "client/sdk/requests.hpp"
#include "client/session/session.hpp"

namespace skulk::cli {
namespace {

std::string figure(bool is_set, double value) { return is_set ? fmt::format("{:.2f}", value) : ""; }

void add_rows(const std::string& name, const v1::TacticalQuery& query,
              const v1::TacticalResult& result, Table& table) {
  const std::string question =
      v1::TacticalQuery::descriptor()->FindFieldByNumber(query.question_case())->name();
  if (result.options().empty()) {
    table.add({name, question, "",
               in_words(v1::TacticalStatus_Name(result.status()), "TACTICAL_STATUS_")});
  }
  for (int i = 0; i < result.options_size(); ++i) {
    const v1::TacticalOption& option = result.options(i);
    const v1::Path& path = option.path();
    table.add({name, question, std::to_string(i + 1), rounded(option.place()),
               figure(true, path.length()), figure(true, path.exposure()),
               path.times().empty() ? "" : figure(true, *path.times().rbegin()),
               figure(option.has_unseen_seconds(), option.unseen_seconds()),
               figure(option.has_lead(), option.lead()),
               figure(option.has_onward_distance(), option.onward_distance()),
               figure(option.has_score(), option.score()),
               figure(option.has_target_distance(), option.target_distance()),
               figure(option.has_overlap(), option.overlap()),
               option.in_threat_sight() ? "in a threat's sight" : ""});
  }
}

/// What a picture shows of some tactical queries.
class Sketch {
 public:
  explicit Sketch(const Options& options) : file_(options.image), picture_(options.picture) {}

  void add(const std::string& name, const v1::TacticalQuery& query,
           const v1::TacticalResult& result) {
    if (file_.empty()) return;
    for (const auto* threats : {&query.hide().threats(), &query.flee().threats()}) {
      for (const v1::Threat& threat : *threats) picture_.threats.push_back(threat.position());
    }
    if (query.has_vantage()) picture_.targets.push_back(query.vantage().target());
    picture::Trip trip;
    *trip.query.mutable_start() = query.start();
    trip.query.set_sight_radius(sdk::sight_radius_of(query));
    trip.query.set_layer(query.layer());
    trip.query.set_stance(query.stance());
    if (query.has_hide_from()) *trip.query.mutable_hide_from() = query.hide_from();
    if (result.options().empty()) {
      trip.query.set_id(name);
      *trip.query.mutable_goal() =
          query.has_alternatives() ? query.alternatives().goal() : query.start();
      trips_.push_back(trip);
    }
    for (int i = 0; i < result.options_size(); ++i) {
      trip.query.set_id(fmt::format("{} {}", name, i + 1));
      *trip.query.mutable_goal() = result.options(i).place();
      trip.path = result.options(i).path();
      trips_.push_back(trip);
    }
  }

  void draw(const Session& session) const {
    if (file_.empty()) return;
    write_file(file_, picture::draw_png(session.environment(), trips_, picture_));
  }

 private:
  std::string file_;
  picture::Options picture_;
  std::vector<picture::Trip> trips_;
};

/// One bad query fails the whole batch.
void answer_tactics(const Session& session, const Options& options) {
  v1::RunTacticsRequest request;
  if (options.tactic) {
    *request.add_tactics() = *options.tactic;
  } else {
    *request.mutable_tactics() = session.scenario().tactics();
  }
  if (request.tactics().empty()) spdlog::warn("the scenario has no tactics; see --help");

  const v1::RunTacticsResponse response = session.environment().run_tactics(request);
  Table table({"QUERY", "QUESTION", ">#", "PLACE", ">LENGTH", ">EXPOSURE", ">ARRIVAL?", ">UNSEEN?",
               ">LEAD?", ">ONWARD?", ">SCORE?", ">RANGE?", ">OVERLAP?", "NOTE?"});
  Sketch sketch(options);
  for (int i = 0; i < response.results_size(); ++i) {
    const v1::TacticalResult& result = response.results(i);
    if (result.status() == v1::TACTICAL_STATUS_INVALID_QUERY) {
      throw options.tactic ? BadInput(result.error()) : BadInput(options.input, result.error());
    }
    const std::string name = result.id().empty() ? std::to_string(i) : result.id();
    warn_of(result.warnings());
    add_rows(name, request.tactics(i), result, table);
    sketch.add(options.tactic ? "option" : name, request.tactics(i), result);
  }
  if (options.json) {
    print_json(session.for_output(response));
  } else {
    table.print();
  }
  sketch.draw(session);
}

}  // namespace

void tactics(const Options& options) {
  constexpr std::string_view kFlags = "--from and one of --hide, --flee, --vantage and --to";
  if (options.tactic && options.tactic->question_case() == v1::TacticalQuery::QUESTION_NOT_SET) {
    throw BadInput(fmt::format("give {} (see --help)", kFlags));
  }
  const std::string lines = lines_to_answer(options, options.tactic.has_value(), kFlags);
  const Session session(options);
  if (lines.empty()) return answer_tactics(session, options);
  Sketch sketch(options);
  LineAnswerer<v1::TacticalQuery, v1::TacticalResult> answerer{
      .ask_one =
          [&](const v1::TacticalQuery& query) { return session.environment().run_tactic(query); },
      .ask_all =
          [&](const auto& queries) {
            v1::RunTacticsRequest request;
            *request.mutable_tactics() = queries;
            return session.environment().run_tactics(std::move(request)).results();
          },
      .on_reply = [&](const v1::TacticalQuery& query,
                      const v1::TacticalResult& result) { sketch.add(query.id(), query, result); }};
  answerer.refusal.set_status(v1::TACTICAL_STATUS_INVALID_QUERY);
  const std::size_t refused = answerer.answer(lines);
  sketch.draw(session);
  throw_if_refused(refused);
}

}  // namespace skulk::cli
