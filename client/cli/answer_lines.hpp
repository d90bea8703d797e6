#pragma once

#include <fmt/core.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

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

/// Answers the lines of a file in order. The lines that have already arrived share a call, which
/// saves most of the time of a quick question.
template <class Question, class Reply>
struct LineAnswerer {
  using Questions = google::protobuf::RepeatedPtrField<Question>;
  using Replies = google::protobuf::RepeatedPtrField<Reply>;

  /// Prints a reply for each line, and returns how many lines were bad. A bad line gets `refusal`
  /// with its id and an error, so that the other program stays in step.
  [[nodiscard]] std::size_t answer(const std::string& file) const {
    constexpr int kMostLines = 256;
    constexpr std::chrono::milliseconds kQuick{50};  // Slow lines are not kept waiting for others.
    std::size_t refused = 0;
    int most = 1;
    for (JsonLines lines(file); lines.next();) {
      const auto began = std::chrono::steady_clock::now();
      refused += answer_arrived(lines, most);
      const bool quick = std::chrono::steady_clock::now() - began < kQuick;
      most = std::clamp(quick ? 2 * most : most / 2, 1, kMostLines);
    }
    return refused;
  }

  std::function<Reply(const Question&)> ask_one;  ///< Throws for a bad question.
  std::function<Replies(const Questions&)> ask_all;
  Reply refusal;
  std::function<void(const Question&, const Reply&)> on_reply;  ///< May be empty.

 private:
  /// Answers the present line and those after it, up to `most` or to a line that does not parse.
  std::size_t answer_arrived(JsonLines& lines, int most) const {
    Questions questions;
    std::vector<std::string> places;
    try {
      do {
        lines.parse(*questions.Add());
        places.push_back(lines.place());
      } while (questions.size() < most && lines.has_next() && lines.next());
    } catch (const BadInput& error) {
      const std::string id = questions.rbegin()->id();
      questions.RemoveLast();
      const std::size_t refused = answer_all(questions, places);
      refuse(id, error.what());
      return refused + 1;
    }
    return answer_all(questions, places);
  }

  /// A question that fails among others is asked again alone, so that it gets its own error.
  std::size_t answer_all(const Questions& questions, const std::vector<std::string>& places) const {
    Replies replies;
    try {
      if (questions.size() > 1) replies = ask_all(questions);
    } catch (const sdk::Error& error) {
      if (!is_bad_request(error) && error.code() != grpc::DEADLINE_EXCEEDED) throw;
    }
    std::size_t refused = 0;
    for (int i = 0; i < questions.size(); ++i) {
      try {
        const bool answered = i < replies.size() && replies[i].error().empty();
        const Reply reply = answered ? std::move(replies[i]) : ask_one(questions[i]);
        if (on_reply) on_reply(questions[i], reply);
        warn_of(reply.warnings());
        print_json(reply);
      } catch (const sdk::Error& error) {
        if (!is_bad_request(error)) throw;
        refuse(questions[i].id(), fmt::format("{}: {}", places[i], error.what()));
        ++refused;
      }
    }
    return refused;
  }

  void refuse(const std::string& id, const std::string& error) const {
    Reply reply = refusal;
    reply.set_id(id);
    reply.set_error(error);
    print_json(reply);
    spdlog::error("{}", error);
  }
};

inline void throw_if_refused(std::size_t lines) {
  if (lines > 0) throw BadInput("refused " + counted(lines, "line"));
}

}  // namespace skulk::cli
