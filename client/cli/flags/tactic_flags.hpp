#pragma once

#include <optional>
#include <string>

#include "client/cli/flags/agent_flags.hpp"

/// The flags that make one tactical query. CLI11 applies flags in the order in which they are
/// added, so the question is known by the time that its details come.
namespace skulk::cli {

inline v1::Threat parse_threat(std::string_view text) {
  const std::size_t at = text.find('@');
  v1::Threat threat;
  *threat.mutable_position() = parse_point("--threat", text.substr(0, at));
  if (at == std::string_view::npos) return threat;
  double speed = 0;
  if (!parse_number(text.substr(at + 1), speed)) {
    throw CLI::ValidationError("--threat", fmt::format("needs X,Y[@SPEED], has {:?}", text));
  }
  threat.set_speed(speed);
  return threat;
}

inline Flags add_tactic_questions(CLI::App& app, std::optional<v1::TacticalQuery>& query) {
  using Query = v1::TacticalQuery;
  const auto asked = [&query]() -> Query& { return query ? *query : query.emplace(); };
  MessageFlags flags(app, query);
  const auto watch = [](Query& to, const std::string& text) {
    *to.mutable_vantage()->mutable_target() = parse_point("--vantage", text);
  };
  const auto go = [](Query& to, const std::string& text) {
    *to.mutable_alternatives()->mutable_goal() = parse_point("--to", text);
  };
  Flags questions{
      app.add_flag_callback(
          "--hide", [=] { asked().mutable_hide(); }, "Find hiding spots"),
      app.add_flag_callback(
          "--flee", [=] { asked().mutable_flee(); }, "Find places to run to"),
      flags.add<std::string>("--vantage", "Find places that see this target", watch)
          ->type_name("X,Y"),
      flags.add<std::string>("--to", "Find different routes to this goal", go)->type_name("X,Y")};
  for (std::size_t i = 0; i < questions.size(); ++i) {
    questions[i]->group("Questions");
    for (std::size_t j = 0; j < i; ++j) questions[i]->excludes(questions[j]);
  }
  return questions;
}

inline Flags add_tactic_details(MessageFlags<v1::TacticalQuery>& flags) {
  using Query = v1::TacticalQuery;
  const auto threat = [](Query& to, const std::string& text) {
    if (!to.has_hide() && !to.has_flee()) throw CLI::RequiresError("--threat", "--hide or --flee");
    *(to.has_hide() ? to.mutable_hide()->add_threats() : to.mutable_flee()->add_threats()) =
        parse_threat(text);
  };
  // Sets the field of this name in whichever question is asked.
  const auto detail = [&](const std::string& flag, const char* field, const char* help,
                          const char* needs) {
    return flags.add<double>(flag, help, [=](Query& to, double value) {
      const auto* question = Query::descriptor()->FindFieldByNumber(to.question_case());
      const auto* found =
          question != nullptr ? question->message_type()->FindFieldByName(field) : nullptr;
      if (found == nullptr) throw CLI::RequiresError(flag, needs);
      google::protobuf::Message* message = Query::GetReflection()->MutableMessage(&to, question);
      message->GetReflection()->SetDouble(message, found, value);
    });
  };
  return {
      flags.each("--threat", "A pursuer; @SPEED needs --speed", threat)->type_name("X,Y[@SPEED]"),
      detail("--stay", "stay_seconds", "Hide, vantage: seconds to stay unseen",
             "--hide or --vantage"),
      detail("--margin", "margin", "Hide, vantage: unseen margin round the body",
             "--hide or --vantage"),
      detail("--within", "max_length", "Hide, flee, vantage: maximum path length",
             "--hide, --flee or --vantage"),
      detail("--min-range", "min_range", "Vantage: minimum distance to the target", "--vantage"),
      detail("--max-range", "max_range", "Vantage: maximum distance to the target", "--vantage"),
      detail("--overlap", "max_overlap", "Routes: maximum share that overlaps (default 0.6)",
             "--to"),
      detail("--stretch", "max_stretch",
             "Routes: maximum length, as a multiple of the shortest (default 2)", "--to")};
}

inline void add_tactics_flags(CLI::App& app, Options& options) {
  add_world_flags(app, options);
  using Query = v1::TacticalQuery;
  MessageFlags query(app, options.tactic);
  CLI::Option* from = query.point("--from", "Start of a single query", &Query::mutable_start);
  all_need(from, add_tactic_questions(app, options.tactic));
  all_need(from, add_tactic_details(query));
  app.get_option("--flee")->needs("--threat");
  all_need(from, {query.add<std::uint32_t>("--count", "Maximum number of options (default 3)",
                                           &Query::set_max_options),
                  query.number("--apart", "Minimum distance between options",
                               &Query::set_min_separation)});
  all_need(from, add_agent_flags(query));
  all_need(from, add_travel_flags(query));
  add_queries_flag(app, options)->excludes(from);
  add_picture_flags(app, options);
}

}  // namespace skulk::cli
