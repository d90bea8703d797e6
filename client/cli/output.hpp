#pragma once

#include <string>
#include <string_view>

#include "client/cli/options.hpp"
#include "client/session/warnings.hpp"
#include "skulk/v1/visibility.pb.h"

namespace skulk::cli {

/// Writes a line to standard output, and flushes. Throws std::system_error on failure.
void print_line(std::string_view line);

void print_json(const google::protobuf::Message& message);

/// A point in the form that flags take: "3,4.5".
[[nodiscard]] std::string to_text(const v1::Point& point);

/// Like to_text(), to two decimals, for a computed point.
[[nodiscard]] std::string rounded(const v1::Point& point);

/// "guard (0.6), dog (1)", or "no one".
[[nodiscard]] std::string to_text(const v1::PointVisibility& visibility);

/// "start blocked" for the enum value PATH_STATUS_START_BLOCKED and the prefix PATH_STATUS_.
[[nodiscard]] std::string in_words(std::string_view value, std::string_view prefix);

/// "1 obstacle", "2 obstacles".
[[nodiscard]] std::string counted(std::size_t count, std::string_view noun);

/// Prints the reply to an update as JSON, or else `what` and the new revision.
template <class Response>
void print_change(const Response& response, const std::string& what, const Options& options) {
  warn_of(response.moved_eyes());
  warn_of(response.revision(), options.environment_id);
  if (options.json) return print_json(response);
  print_line(what + " at change " + std::to_string(response.revision().change()));
}

}  // namespace skulk::cli
