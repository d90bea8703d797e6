// How a world is saved, loaded and cloned.

#include <fmt/format.h>

#include "server/engine/level/serialize.hpp"
#include "server/engine/level/validate.hpp"
#include "server/runtime/save_file.hpp"
#include "server/runtime/world.hpp"

namespace skulk {
namespace {

/// An environment as a save holds it.
struct SavedEnvironment {
  void serialize(Archive& archive) {
    constexpr std::uint64_t kMostChanges = std::uint64_t{1} << 62;
    std::uint64_t changes = revision.total_changes();
    std::uint64_t level_changes = revision.total_level_changes();
    archive(id, geo_origin, changes, level_changes, revision.level_change,
            revision.observers_in_doubt, revision.time, level_state);
    serialize_observers(archive, views, observers);
    const auto is_count = [](std::uint64_t count) { return count > 0 && count < kMostChanges; };
    archive.check(level_state && is_count(changes) && is_count(level_changes) &&
                      is_count(revision.level_change),
                  "the revision");
    revision.earlier_changes = changes - revision.change;
    revision.earlier_level_changes = level_changes - revision.level_change;
  }

  std::string id;
  std::optional<GeoOrigin> geo_origin;
  Revision revision;
  LevelStatePtr level_state;
  Views views;                      ///< Used when saving.
  std::vector<Observer> observers;  ///< Used when loading.
};

/// The revision with which a copy of a world starts.
Revision first_revision(const WorldOptions& options, const Revision& last) {
  Revision first = options.first;
  if (first.level_change == 0) first.level_change = last.level_change;
  return first.continuing(last);
}

/// Adapts a world's crowd to an archive.
struct SavedCrowd {
  void serialize(Archive& archive) const {
    const_cast<World&>(world).crowd().serialize(archive, [&](const CrowdChanges& specs) {
      if (options.admit) options.admit(world, specs);
    });
  }

  const World& world;
  const WorldOptions& options;
};

}  // namespace

std::string World::save() const {
  const SnapshotPtr present = snapshot();
  Archive archive(std::string(save_file::kHeaderBytes, '\0'));
  archive(SavedEnvironment{environment_->id(), environment_->geo_origin(), present->revision(),
                           present->shared_level_state(), present->visibility_field().views()},
          SavedCrowd{*this, {}});
  return save_file::seal(std::move(archive).take());
}

std::string World::id_in(std::string_view saved) {
  Archive archive(save_file::body_of(saved), {});
  std::string id;
  archive(id);
  return id;
}

std::unique_ptr<World> World::load(std::string_view saved, std::shared_ptr<Renderer> renderer,
                                   const WorldOptions& options, const LevelSource& levels) try {
  const auto build = [&](const LevelSpec& spec) {
    return levels ? levels(spec) : std::make_shared<const Level>(spec, options.cancelled);
  };
  LoadServices services{renderer, build, options.cancelled};
  Archive archive(save_file::body_of(saved), &services);

  SavedEnvironment found;
  archive(found);
  auto world = std::make_unique<World>(
      std::make_shared<Environment>(options.id.empty() ? found.id : options.id,
                                    first_revision(options, found.revision), found.level_state,
                                    found.observers, std::move(renderer), found.geo_origin,
                                    options.cancelled),
      options.most_members);
  archive(SavedCrowd{*world, options});
  archive.check(archive.at_end(), "the length");
  return world;
} catch (const InvalidInput& error) {
  throw Unreadable(fmt::format("is damaged: {}", error.what()));
} catch (const NotFound& error) {
  throw Unreadable(fmt::format("is damaged: {}", error.what()));
}

std::unique_ptr<World> World::clone(const WorldOptions& options) const {
  auto copy = std::make_unique<World>(
      std::make_shared<Environment>(options.id.empty() ? environment_->id() : options.id,
                                    first_revision(options, snapshot()->revision()), *environment_),
      options.most_members);
  SavedCrowd to{*copy, options};
  Archive::copy(SavedCrowd{*this, options}, to);
  return copy;
}

}  // namespace skulk
