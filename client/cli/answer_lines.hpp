#pragma once

#include <fmt/core.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include <string>
#include <string_view>

#include "client/cli/json_lines.hpp"
#include "client/cli/options.hpp"
#include "client/cli/output.hpp"
#include "client/levels/bad_input.hpp"
#include "client/sdk/error.hpp"
#include "client/session/failure.hpp"

/// A line of JSON in and a line of JSON out, for a program at the other end of a pipe.
namespace skulk::cli {

/// The file whose lines to answer, or "" if the questions come from the flags or a scenario. With
/// --env, and no question `asked` by the flags, it is standard input. `flags` is for the error.
inline std::string lines_to_answer(const Options& options, bool asked, std::string_view flags) {
  if (!options.lines.empty() || asked || options.environment_id.empty()) return options.lines;
  if (isatty(STDIN_FILENO) != 0) throw BadInput(fmt::format("give {}, or pipe JSON in", flags));
  return "-";
}

/// Prints `answer(question)` for each line, and returns how many lines were bad. A bad line gets
/// `refusal` with its id and an error, so that the other program stays in step.
template <class Question, class Answer, class Reply>
std::size_t answer_lines(const std::string& file, const Answer& answer, Reply refusal) {
  std::size_t refused = 0;
  for (JsonLines lines(file); lines.next();) {
    Question question;
    try {
      lines.parse(question);
      const Reply reply = answer(question);
      warn_of(reply.warnings());
      print_json(reply);
      continue;
    } catch (const BadInput& error) {
      refusal.set_error(error.what());
    } catch (const sdk::Error& error) {
      if (!is_bad_request(error)) throw;
      refusal.set_error(fmt::format("{}: {}", lines.place(), error.what()));
    }
    refusal.set_id(question.id());
    print_json(refusal);
    spdlog::error("{}", refusal.error());
    ++refused;
  }
  return refused;
}

inline void throw_if_refused(std::size_t lines) {
  if (lines > 0) throw BadInput("refused " + counted(lines, "line"));
}

}  // namespace skulk::cli
