#include "client/levels/formats/lines.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "client/levels/bad_input.hpp"
#include "client/levels/text.hpp"
#include "server/engine/level/limits.hpp"

namespace skulk::levels {
namespace {

constexpr std::string_view kBlanks = " \t";

template <class Number>
bool read_all_of(std::string_view word, Number& value) {
  if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  return error == std::errc() && end == word.data() + word.size();
}

}  // namespace

std::vector<std::string_view> words_of(std::string_view line) {
  std::vector<std::string_view> words;
  for (std::size_t at = line.find_first_not_of(kBlanks); at != std::string_view::npos;) {
    const std::size_t end = line.find_first_of(kBlanks, at);
    words.push_back(line.substr(at, end - at));
    at = line.find_first_not_of(kBlanks, end);
  }
  return words;
}

void fail_at_line(std::size_t line, std::string_view cause) {
  throw BadInput(fmt::format("line {}: {}", line, cause));
}

std::string_view Lines::next() {
  while (!rest_.empty()) {
    const std::string_view line = rest_.substr(0, rest_.find_first_of("\r\n"));
    rest_.remove_prefix(line.size());
    rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, rest_.size()));
    ++line_number_;
    const std::string_view content = trimmed(line);
    if (content.empty()) continue;
    indent_ = std::ranges::count_if(line.substr(0, content.data() - line.data()),
                                    [](char byte) { return byte == ' ' || byte == '\t'; });
    return content;
  }
  return {};
}

double Lines::number(std::string_view word, std::string_view name) const {
  double value = 0;
  if (read_all_of(word, value) && std::abs(value) <= limits::kCoordinate) return value;
  fail(fmt::format("{0} must be a number from -{1:g} to {1:g}, is {2}", name, limits::kCoordinate,
                   excerpt(word)));
}

int Lines::whole_number(std::string_view word, std::string_view name, int least, int most) const {
  int value = 0;
  if (read_all_of(word, value) && value >= least && value <= most) return value;
  fail(fmt::format("{} must be a whole number from {} to {}, is {}", name, least, most,
                   excerpt(word)));
}

void Lines::fail(std::string_view cause) const {
  fail_at_line(std::max<std::size_t>(line_number_, 1), cause);
}

}  // namespace skulk::levels
