#include "client/cli/output.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <iostream>
#include <system_error>
#include <vector>

#include "client/levels/json.hpp"
#include "client/levels/text.hpp"

namespace skulk::cli {

void print_line(std::string_view line) {
  if (!(std::cout << line << '\n' << std::flush)) {
    throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
  }
}

void print_json(const google::protobuf::Message& message) { print_line(to_json(message)); }

std::string to_text(const v1::Point& point) {
  return fmt::format("{:.10g},{:.10g}", point.x(), point.y());
}

std::string rounded(const v1::Point& point) {
  return fmt::format("{:.2f},{:.2f}", point.x(), point.y());
}

std::string to_text(const v1::PointVisibility& visibility) {
  std::vector<std::string> watchers;
  for (const v1::Watcher& watcher : visibility.watchers()) {
    watchers.push_back(fmt::format("{} ({:.3g})", watcher.observer_id(), watcher.visibility()));
  }
  return watchers.empty() ? "no one" : fmt::to_string(fmt::join(watchers, ", "));
}

std::string in_words(std::string_view value, std::string_view prefix) {
  if (value.starts_with(prefix)) value.remove_prefix(prefix.size());
  std::string words = lower_case(value);
  std::ranges::replace(words, '_', ' ');
  return words;
}

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace skulk::cli
