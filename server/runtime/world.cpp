#include "server/runtime/world.hpp"

namespace skulk {

World::World(std::shared_ptr<Environment> environment, std::size_t most_members)
    : environment_(std::move(environment)), crowd_(*snapshot(), most_members) {}

SnapshotPtr World::play(const FrameParts& parts) {
  SnapshotPtr latest = parts.change_environment();
  if (parts.change_crowd) latest = parts.change_crowd();
  if (parts.step) latest = parts.step();
  return latest;
}

SnapshotPtr World::play(const GameFrame& frame, std::vector<RefusedChange>* refused) {
  FrameParts parts;
  parts.change_environment = [&] {
    return environment_->update(frame.level, frame.observers, {}, refused).snapshot;
  };
  if (frame.crowd) {
    parts.change_crowd = [&] {
      update_crowd(*frame.crowd, refused);
      return snapshot();
    };
  }
  if (frame.step_seconds != 0) parts.step = [&] { return step(frame.step_seconds); };
  return play(parts);
}

void World::update_crowd(const CrowdChanges& changes, std::vector<RefusedChange>* refused) {
  const SnapshotPtr present = snapshot();
  crowd_.keep_time(*present);
  crowd_.update(*present, changes, refused);
  move_eyes();
}

SnapshotPtr World::move_eyes(const ObserverWriter& writer, const CancelCheck& cancelled) {
  // The first check takes no lock, so a crowd without eyes never waits for a writer.
  const SnapshotPtr seen = snapshot();
  std::optional<ObserverChanges> changes = crowd_.eyes_to_carry(*seen);
  if (!changes) return nullptr;
  return write(
      writer,
      [&](const Snapshot& present) {
        return &present == seen.get() ? std::move(changes) : crowd_.eyes_to_carry(present);
      },
      cancelled);
}

SnapshotPtr World::step(double seconds, const ObserverWriter& writer,
                        const std::function<void()>& begun, const CancelCheck& cancelled) {
  move_eyes(writer, cancelled);
  const SnapshotPtr before = snapshot();
  SnapshotPtr after = before;
  const auto advance_clock = [&] {
    after = environment_->try_advance(seconds);
    if (!after) {
      after = write(
          writer,
          [&](const Snapshot& present) {
            return ObserverChanges{.time = present.revision().time + seconds};
          },
          cancelled);
    }
    return after->revision().time;
  };
  crowd_.begin_step(before, seconds, advance_clock, cancelled);
  if (begun) begun();
  crowd_.finish_step(cancelled);
  const SnapshotPtr with_eyes = move_eyes(writer, cancelled);
  return with_eyes ? with_eyes : after;
}

SnapshotPtr World::write(const ObserverWriter& writer, const ChangesAt& changes_at,
                         const CancelCheck& cancelled) {
  if (writer) return writer(changes_at);
  const SnapshotPtr present = snapshot();
  const std::optional<ObserverChanges> changes = changes_at(*present);
  return changes ? environment_->update(*changes, cancelled) : present;
}

}  // namespace skulk
