#include "server/engine/world/environment.hpp"

#include "server/engine/planning/terrain.hpp"
#include "server/engine/world/roster.hpp"

namespace skulk {

Environment::Environment(std::string id, std::uint64_t epoch,
                         const std::shared_ptr<const Level>& level,
                         const std::vector<Observer>& observers, std::shared_ptr<Renderer> renderer,
                         const CancelCheck& cancelled)
    : id_(std::move(id)),
      epoch_(epoch),
      renderer_(std::move(renderer)),
      current_(std::make_shared<const Snapshot>(
          Revision{.epoch = epoch}, level, Lighting(level->dark_map(Stance::kStanding)),
          EdgeExposures(level->terrain(Layer::kGround)->graph))) {
  auto views = apply_changes(*level, current_->lighting_, {.set = observers}, "observers",
                             cancelled, nullptr);
  if (views) current_ = next_snapshot(*current_, std::move(*views), current_->revision());
}

SnapshotPtr Environment::snapshot() const {
  const std::scoped_lock lock(publish_);
  return current_;
}

SnapshotPtr Environment::update(const ObserverChanges& changes, const CancelCheck& cancelled,
                                std::vector<RefusedChange>* refused) {
  const std::scoped_lock writing(writer_);
  SnapshotPtr last = snapshot();
  auto views = apply_changes(last->level(), last->lighting_, changes, "set", cancelled, refused);
  if (!views) return last;
  Revision revision = last->revision();
  ++revision.change;
  SnapshotPtr next = next_snapshot(*last, std::move(*views), revision);
  throw_if_cancelled(cancelled);
  // `last` keeps the old revision, so that it is not freed while readers wait.
  const std::scoped_lock lock(publish_);
  current_ = next;
  return next;
}

SnapshotPtr Environment::next_snapshot(const Snapshot& last, Views views, Revision revision) const {
  Lighting lighting = last.lighting_.with(std::move(views), *renderer_);
  EdgeExposures exposures = last.edge_exposures_.after(lighting);
  return std::make_shared<const Snapshot>(revision, last.level_, std::move(lighting),
                                          std::move(exposures));
}

}  // namespace skulk
