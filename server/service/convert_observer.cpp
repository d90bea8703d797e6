#include "server/service/convert_observer.hpp"

#include <limits>
#include <map>
#include <set>
#include <string>

#include "server/service/fields.hpp"

namespace skulk::service {
namespace {

Falloff falloff_from_proto(v1::Falloff falloff) {
  switch (falloff) {
    case v1::FALLOFF_UNSPECIFIED:
    case v1::FALLOFF_NONE:
      return Falloff::kNone;
    case v1::FALLOFF_LINEAR:
      return Falloff::kLinear;
    case v1::FALLOFF_QUADRATIC:
      return Falloff::kQuadratic;
    default:
      throw InvalidInput(fmt::format("falloff: {} is not a Falloff", static_cast<int>(falloff)));
  }
}

v1::Falloff to_proto(Falloff falloff) {
  switch (falloff) {
    case Falloff::kNone:
      return v1::FALLOFF_NONE;
    case Falloff::kLinear:
      return v1::FALLOFF_LINEAR;
    case Falloff::kQuadratic:
      return v1::FALLOFF_QUADRATIC;
  }
  return v1::FALLOFF_UNSPECIFIED;
}

Observer observer_from_proto(const v1::Observer& message) {
  require(message.has_position(), "position");
  Observer observer{.id = message.id(),
                    .position = from_proto(message.position()),
                    .heading_degrees = message.heading_degrees(),
                    .falloff = falloff_from_proto(message.falloff())};
  if (message.has_fov_degrees()) observer.fov_degrees = message.fov_degrees();
  if (message.has_range()) observer.range = finite(message.range(), "range");
  if (message.has_intensity()) observer.intensity = message.intensity();
  return observer;
}

std::vector<ObserverMove> moves_from_proto(const Repeated<v1::ObserverMove>& messages) {
  std::vector<ObserverMove> moves;
  moves.reserve(messages.size());
  for (const v1::ObserverMove& message : messages) {
    ObserverMove& move = moves.emplace_back(ObserverMove{.id = message.id()});
    if (message.has_position()) move.position = from_proto(message.position());
    if (message.has_heading_degrees()) move.heading_degrees = message.heading_degrees();
  }
  return moves;
}

/// Whole messages by the item that they name, such as "set[2]".
using Faults = std::map<std::string, std::string>;

std::string item_of(const std::string& message) { return message.substr(0, message.find(']') + 1); }

/// An item that does not convert becomes one that the engine refuses, so that the items after it
/// keep their indices. Its true fault goes to `faults`.
std::vector<Observer> set_from_proto(const Repeated<v1::Observer>& messages, Faults& faults) {
  constexpr double kNowhere = std::numeric_limits<double>::quiet_NaN();
  std::vector<Observer> observers;
  observers.reserve(messages.size());
  for (int i = 0; i < messages.size(); ++i) {
    try {
      observers.push_back(observer_from_proto(messages[i]));
    } catch (const InvalidInput& error) {
      const std::string fault = Place{"set", i}.locate(error);
      faults.emplace(item_of(fault), fault);
      observers.push_back({.id = messages[i].id(), .position = {kNowhere, kNowhere}});
    }
  }
  return observers;
}

/// The observers that `changes` set or moved, in that order, less the refused items.
std::vector<PlacedObserver> placed_by(const ObserverChanges& changes, const Snapshot& snapshot,
                                      std::span<const RefusedChange> refused) {
  std::set<std::string> left_out;
  for (const RefusedChange& change : refused) left_out.insert(item_of(change.message));

  std::vector<PlacedObserver> placed;
  const auto add = [&](const auto& items, std::string_view field) {
    for (std::size_t i = 0; i < items.size(); ++i) {
      if (left_out.empty() || !left_out.contains(fmt::format("{}[{}]", field, i))) {
        placed.push_back(snapshot.observer(items[i].id));
      }
    }
  };
  add(changes.set, "set");
  add(changes.move, "move");
  return placed;
}

}  // namespace

std::vector<Observer> from_proto(const Repeated<v1::Observer>& observers, std::string_view field) {
  std::vector<Observer> result;
  result.reserve(observers.size());
  for (int i = 0; i < observers.size(); ++i) {
    result.push_back(within({field, i}, [&] { return observer_from_proto(observers[i]); }));
  }
  return result;
}

SnapshotPtr apply(const v1::ObserverChanges& message, Environment& environment,
                  const CancelCheck& cancelled, Repeated<v1::MovedEye>* moved_eyes,
                  std::vector<RefusedChange>* refused) {
  Faults faults;
  const ObserverChanges changes{
      .set = refused ? set_from_proto(message.set(), faults) : from_proto(message.set(), "set"),
      .move = moves_from_proto(message.move()),
      .remove = {message.remove().begin(), message.remove().end()},
      .clear = message.clear()};
  if (changes.set.empty() && changes.move.empty() && changes.remove.empty() && !changes.clear) {
    return environment.snapshot();
  }

  SnapshotPtr snapshot = environment.update(changes, cancelled, refused);
  const auto left_out = refused ? std::span(*refused) : std::span<RefusedChange>();
  for (RefusedChange& change : left_out) {
    const auto fault = faults.find(item_of(change.message));
    if (fault != faults.end()) change.message = fault->second;
  }
  write(placed_by(changes, *snapshot, left_out), moved_eyes);
  return snapshot;
}

void write(const Observer& observer, v1::Observer* out) {
  out->set_id(observer.id);
  write(observer.position, out->mutable_position());
  out->set_heading_degrees(observer.heading_degrees);
  out->set_fov_degrees(observer.fov_degrees);
  if (observer.range < kInfinity) out->set_range(observer.range);
  out->set_intensity(observer.intensity);
  out->set_falloff(to_proto(observer.falloff));
}

void write(std::span<const PlacedObserver> observers, Repeated<v1::MovedEye>* out) {
  for (const PlacedObserver& placed : observers) {
    if (!placed.eye_moved) continue;
    v1::MovedEye* moved = out->Add();
    moved->set_observer_id(placed.observer.id);
    write(placed.eye, moved->mutable_eye());
  }
}

}  // namespace skulk::service
