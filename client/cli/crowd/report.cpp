#include "client/cli/crowd/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string>

#include "client/cli/figures.hpp"
#include "client/cli/output.hpp"
#include "client/cli/table.hpp"
#include "client/levels/json.hpp"

namespace skulk::cli {
namespace {

/// One quantity, over the agents that have it.
struct Spread {
  const char* key;
  const char* name;
  std::vector<double> values;
};

}  // namespace

void CrowdReport::add(const Events& news, double time) {
  for (const v1::Event& event : news) {
    if (event.kind() == v1::EVENT_KIND_ARRIVED) arrival_seconds.push_back(time);
    if (event.kind() == v1::EVENT_KIND_DETECTED) ++detections;
    if (event.kind() == v1::EVENT_KIND_CAUGHT) ++catches;
  }
  if (events) events->MergeFrom(news);
}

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
    if (report.watched) {
      line += fmt::format(R"(,"detections":{},"catches":{})", report.detections, report.catches);
    }
    for (const Spread& spread : spreads) {
      const auto [mean, median, most] = figures_of(spread.values);
      line += fmt::format(R"(,"{}":{{"mean":{},"median":{},"max":{}}})", spread.key, mean, median,
                          most);
    }
    if (report.events) {
      std::vector<std::string> events(report.events->size());
      std::ranges::transform(*report.events, events.begin(), to_json);
      line += fmt::format(R"(,"events":[{}])", fmt::join(events, ","));
    }
    return print_line(line + '}');
  }
  using std::to_string;
  const auto if_watched = [&](std::size_t count) { return report.watched ? to_string(count) : ""; };
  Table counts({">SECONDS", ">AGENTS", ">ARRIVED", ">STUCK", ">UNREACHABLE", ">EVER SEEN",
                ">DETECTIONS?", ">CATCHES?"});
  counts.add({fmt::format("{:g}", report.seconds), to_string(agents), to_string(arrived),
              to_string(stuck), to_string(unreachable),
              fmt::format("{} ({:.3g}%)", seen, 100 * seen_share), if_watched(report.detections),
              if_watched(report.catches)});
  counts.print();
  print_line("");
  Table table({"FOR AN AGENT", ">MEAN", ">MEDIAN", ">MAX"});
  for (const Spread& spread : spreads) {
    std::vector<std::string> row{spread.name};
    const auto [mean, median, most] = figures_of(spread.values);
    for (const double figure : {mean, median, most}) row.push_back(fmt::format("{:.2f}", figure));
    table.add(std::move(row));
  }
  table.print();
  if (report.events) print_events(*report.events);
}

}  // namespace skulk::cli
