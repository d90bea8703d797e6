#include "client/cli/crowd/exposure.hpp"

#include <algorithm>
#include <map>
#include <string>
#include <utility>

#include "client/sdk/requests.hpp"
#include "client/session/scenario_crowd.hpp"

namespace skulk::cli {

ExposureMeter::ExposureMeter(sdk::Environment environment, const v1::Scenario& scenario,
                             double spacing)
    : environment_(std::move(environment)),
      follows_clock_(std::ranges::any_of(scenario.observers(), &v1::Observer::has_patrol) ||
                     std::ranges::any_of(scenario.agents(), is_observer)),
      walkers_(scenario.agents_size()) {
  if (scenario.observers().empty() && !follows_clock_) return;
  std::map<std::string, std::size_t> by_sight;
  for (int i = 0; i < scenario.agents_size(); ++i) {
    auto request = sdk::sight_of<v1::GetVisibilityRequest>(scenario.agents(i));
    request.set_sight_radius(sdk::detection_radius_of(scenario.agents(i)));
    const auto [found, is_new] = by_sight.try_emplace(request.SerializeAsString(), batches_.size());
    if (is_new) batches_.push_back({std::move(request), {}});
    walkers_[i].batch = found->second;
    walkers_[i].spacing = std::min(spacing, sdk::detection_radius_of(scenario.agents(i)));
    if (is_observer(scenario.agents(i))) walkers_[i].own_eyes = scenario.agents(i).id();
  }
}

void ExposureMeter::add(std::span<const Vec2> places, const std::vector<bool>& in_link) {
  for (std::size_t i = 0; i < walkers_.size(); ++i) {
    Walker& walker = walkers_[i];
    const Vec2 last = std::exchange(walker.place, places[i]);
    const double step = begun_ ? distance(last, places[i]) : 0;
    walker.walk.distance += step;
    const bool was_in_link = std::exchange(walker.in_link, in_link[i]);
    if (!was_in_link) walker.unsampled += step;
    if (!begun_ || follows_clock_ || was_in_link != walker.in_link ||
        walker.unsampled >= walker.spacing)
      sample(i);
  }
  begun_ = true;
  if (!follows_clock_) return;
  for (Batch& batch : batches_) ask(batch);
}

std::vector<Walk> ExposureMeter::finish() {
  for (std::size_t i = 0; i < walkers_.size(); ++i) sample(i);
  for (Batch& batch : batches_) ask(batch);
  std::vector<Walk> walks;
  walks.reserve(walkers_.size());
  for (const Walker& walker : walkers_) walks.push_back(walker.walk);
  return walks;
}

void ExposureMeter::sample(std::size_t index) {
  constexpr std::size_t kBatchSize = 1000;
  if (batches_.empty()) return;
  Walker& walker = walkers_[index];
  Batch& batch = batches_[walker.batch];
  v1::Point& point = *batch.request.add_points();
  point.set_x(walker.place.x);
  point.set_y(walker.place.y);
  batch.samples.push_back({index, std::exchange(walker.unsampled, 0), walker.in_link});
  if (batch.samples.size() == kBatchSize) ask(batch);
}

void ExposureMeter::ask(Batch& batch) {
  const v1::GetVisibilityResponse reply = environment_.get_visibility(batch.request);
  for (std::size_t i = 0; i < batch.samples.size(); ++i) {
    Walker& walker = walkers_[batch.samples[i].walker];
    double now = 0;
    for (const v1::Watcher& watcher : reply.points().at(i).watchers()) {
      if (watcher.observer_id() != walker.own_eyes) now += watcher.visibility();
    }
    const double before = std::exchange(walker.visibility, now);
    walker.walk.exposure += batch.samples[i].stretch * (before + now) / 2;
    if (now > 0 && !batch.samples[i].in_link) walker.walk.seen = true;
  }
  batch.request.clear_points();
  batch.samples.clear();
}

}  // namespace skulk::cli
