#include "client/cli/crowd/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <string>

#include "client/cli/output.hpp"

namespace skulk::cli {
namespace {

/// One quantity, over the agents that have it.
struct Spread {
  const char* key;
  const char* name;
  std::vector<double> values;

  /// The mean, the median and the greatest. There are some values.
  [[nodiscard]] std::array<double, 3> figures() const {
    std::vector<double> sorted = values;
    std::ranges::sort(sorted);
    const std::size_t count = sorted.size();
    return {std::accumulate(sorted.begin(), sorted.end(), 0.0) / count,
            std::midpoint(sorted[(count - 1) / 2], sorted[count / 2]), sorted.back()};
  }
};

}  // namespace

void print_report(const CrowdReport& report, bool json) {
  const auto with = [&](v1::AgentStatus status) {
    return std::ranges::count(report.end.statuses(), status);
  };
  const auto each = [&](double Walk::*part) {
    std::vector<double> values(report.walks.size());
    std::ranges::transform(report.walks, values.begin(),
                           [&](const Walk& walk) { return walk.*part; });
    return values;
  };
  const std::size_t agents = report.walks.size();
  const auto arrived = with(v1::AGENT_STATUS_ARRIVED);
  const auto stuck = with(v1::AGENT_STATUS_STUCK);
  const auto unreachable = with(v1::AGENT_STATUS_UNREACHABLE);
  const auto seen = std::ranges::count(report.walks, true, &Walk::seen);
  const double seen_share = static_cast<double>(seen) / agents;
  std::vector<Spread> spreads;
  spreads.push_back({"arrival_seconds", "time to arrive", report.arrival_seconds});
  spreads.push_back({"distance", "distance walked", each(&Walk::distance)});
  spreads.push_back({"exposure", "exposure", each(&Walk::exposure)});
  std::erase_if(spreads, [](const Spread& spread) { return spread.values.empty(); });

  if (json) {
    std::string line = fmt::format(
        R"({{"seconds":{},"agents":{},"arrived":{},"stuck":{},"unreachable":{},"seen":{},"seen_share":{})",
        report.seconds, agents, arrived, stuck, unreachable, seen, seen_share);
    for (const Spread& spread : spreads) {
      const auto [mean, median, most] = spread.figures();
      line += fmt::format(R"(,"{}":{{"mean":{},"median":{},"max":{}}})", spread.key, mean, median,
                          most);
    }
    return print_line(line + '}');
  }
  using std::to_string;
  Table counts({">SECONDS", ">AGENTS", ">ARRIVED", ">STUCK", ">UNREACHABLE", ">EVER SEEN"});
  counts.add({fmt::format("{:g}", report.seconds), to_string(agents), to_string(arrived),
              to_string(stuck), to_string(unreachable),
              fmt::format("{} ({:.3g}%)", seen, 100 * seen_share)});
  counts.print();
  print_line("");
  Table table({"FOR AN AGENT", ">MEAN", ">MEDIAN", ">MAX"});
  for (const Spread& spread : spreads) {
    std::vector<std::string> row{spread.name};
    for (const double figure : spread.figures()) row.push_back(fmt::format("{:.2f}", figure));
    table.add(std::move(row));
  }
  table.print();
}

}  // namespace skulk::cli
