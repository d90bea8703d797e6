#include "client/viewer/panels/words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "client/levels/text.hpp"

namespace skulk::viewer {
namespace {

constexpr int kMostWatchers = 8;

std::string spoken(std::string_view name, std::string_view prefix) {
  std::string words = lower_case(name.substr(std::min(prefix.size(), name.size())));
  std::ranges::replace(words, '_', ' ');
  return words;
}

}  // namespace

std::string words_for(v1::AgentStatus status) {
  return spoken(v1::AgentStatus_Name(status), "AGENT_STATUS_");
}

std::string words_for(const v1::Path& path) {
  if (!path.error().empty()) return path.error();
  std::vector<std::string> parts;
  if (path.status() != v1::PATH_STATUS_FOUND) {
    parts.push_back(spoken(v1::PathStatus_Name(path.status()), "PATH_STATUS_"));
  }
  if (!path.points().empty()) {
    parts.push_back(fmt::format("length {:.2f}, exposure {:.2f}", path.length(), path.exposure()));
  }
  if (!path.times().empty()) {
    parts.push_back(fmt::format("{:.1f} s", *path.times().rbegin() - path.times(0)));
  }
  return fmt::to_string(fmt::join(parts, ", "));
}

std::string words_for(const v1::Event& event) {
  const std::string detail = event.other_id() + event.link_id() + event.signal();
  return fmt::format("{:.1f} s  {}: {}{}", event.time(), event.agent_id(),
                     spoken(v1::EventKind_Name(event.kind()), "EVENT_KIND_"),
                     detail.empty() ? "" : fmt::format(" ({})", detail));
}

std::string words_for(const v1::Mind& mind) {
  std::vector<std::string> lines;
  if (!mind.branch().empty()) lines.push_back(fmt::to_string(fmt::join(mind.branch(), " > ")));
  if (mind.detected()) lines.emplace_back("detected");
  if (!mind.contacts().empty()) {
    const v1::Contact& contact = mind.contacts(0);
    lines.push_back(fmt::format("{}: {:.0f}% aware of {}",
                                spoken(v1::Alertness_Name(contact.alertness()), "ALERTNESS_"),
                                100 * contact.awareness(), contact.enemy_id()));
  }
  return fmt::to_string(fmt::join(lines, "\n"));
}

std::string words_for(const v1::PointVisibility& point) {
  if (point.watchers().empty()) return "unseen";
  std::vector<v1::Watcher> watchers(point.watchers().begin(), point.watchers().end());
  std::ranges::stable_sort(watchers, std::greater(), &v1::Watcher::visibility);
  std::string words = fmt::format("visibility {:.3g}", point.visibility());
  for (int i = 0; i < std::min(point.watchers_size(), kMostWatchers); ++i) {
    words += fmt::format("\n  {:.3g}  {}", watchers[i].visibility(), watchers[i].observer_id());
  }
  if (const int rest = point.watchers_size() - kMostWatchers; rest > 0) {
    words += fmt::format("\n  and {} more", rest);
  }
  return words;
}

}  // namespace skulk::viewer
