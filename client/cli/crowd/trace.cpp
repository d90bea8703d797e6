#include "client/cli/crowd/trace.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "client/levels/json.hpp"

namespace skulk::cli {
namespace {

constexpr std::size_t kNumberBytes = 24;  ///< "-2.2250738585072014e-308".

char* put(char* at, std::string_view text) { return std::ranges::copy(text, at).out; }

char* put(char* at, double number) { return std::to_chars(at, at + kNumberBytes, number).ptr; }

}  // namespace

TraceLines::TraceLines(const v1::Scenario& scenario) : agents_(scenario.agents_size()) {
  // Enough for a line's own text, or for a member's after its x.
  constexpr std::size_t kPunctuationBytes = 40;
  std::size_t bytes = kNumberBytes + kPunctuationBytes;
  const auto add = [&](const auto& members) {
    const char* comma = "";
    for (const auto& member : members) {
      openings_.push_back(
          fmt::format(R"({}{{"id":{},"position":{{"x":)", comma, in_quotes(member.id())));
      bytes += openings_.back().size() + 2 * kNumberBytes + kPunctuationBytes;
      comma = ",";
    }
  };
  add(scenario.agents());
  add(scenario.bodies());
  line_.resize(bytes);
}

std::string_view TraceLines::line(double time, std::span<const Vec2> places) {
  char* at = put(put(line_.data(), R"({"time":)"), time);
  const auto put_list = [&](std::string_view opening, std::size_t first, std::size_t end) {
    at = put(at, opening);
    for (std::size_t i = first; i < end; ++i) {
      at = put(put(at, openings_[i]), places[i].x);
      at = put(put(put(at, R"(,"y":)"), places[i].y), "}}");
    }
  };
  put_list(R"(,"agents":[)", 0, agents_);
  put_list(R"(],"bodies":[)", agents_, openings_.size());
  return {line_.data(), put(at, "]}\n")};
}

}  // namespace skulk::cli
