#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "server/engine/visibility/gain_map.hpp"
#include "server/engine/visibility/renderer.hpp"
#include "server/engine/visibility/view.hpp"
#include "server/engine/visibility/visibility_map.hpp"

namespace skulk {

/// In order of the observers' ids.
using Views = std::vector<std::shared_ptr<const View>>;

/// Into `views`; their count for an unknown id.
[[nodiscard]] std::size_t index_of(const Views& views, std::string_view id);

/// Null unless one of `views` has just this observer.
[[nodiscard]] std::shared_ptr<const View> view_among(const Views& views, const Observer& observer);

/// What views are drawn on. Its parts outlive the lighting.
struct Backdrop {
  const VisibilityMap* dark_map = nullptr;
  const GainMap* gains = nullptr;  ///< Null: 1 everywhere.

  friend bool operator==(const Backdrop&, const Backdrop&) = default;
};

/// What some observers see: each one's exact view, and the map that they add up to. Immutable.
class Lighting {
 public:
  /// No observers.
  explicit Lighting(const VisibilityMap& dark_map) : backdrop_{&dark_map}, sums_(dark_map) {}

  [[nodiscard]] const Views& views() const { return views_; }
  [[nodiscard]] const Backdrop& backdrop() const { return backdrop_; }
  /// With the gains applied.
  [[nodiscard]] const VisibilityMap& map() const { return scaled_ ? *scaled_ : sums_; }
  /// For each tile of the map: may it differ from that of the lighting that this was made from?
  [[nodiscard]] const std::vector<bool>& changed_tiles() const { return changed_tiles_; }

  /// The lighting of other views, on any backdrop with the same grid. Views that are also here are
  /// drawn again only near walls that differ, and the map is the same as if all were.
  [[nodiscard]] Lighting with(Views views, Backdrop backdrop, Renderer& renderer) const;

 private:
  Lighting(Backdrop backdrop, Views views, std::vector<bool> changed_tiles, VisibilityMap sums)
      : backdrop_(backdrop),
        views_(std::move(views)),
        changed_tiles_(std::move(changed_tiles)),
        sums_(std::move(sums)) {}

  /// Good only if the renderer is still in `generation` when it returns.
  [[nodiscard]] Lighting drawn_in(std::uint64_t generation, Views views, Backdrop backdrop,
                                  Renderer& renderer) const;
  void apply_gains(const Lighting& before);

  Backdrop backdrop_;
  Views views_;
  std::vector<bool> changed_tiles_;
  VisibilityMap sums_;                   ///< Whole quanta, from which a view can be taken back.
  std::optional<VisibilityMap> scaled_;  ///< If there are gains. Elsewhere it shares those tiles.
  std::uint64_t generation_ = 0;         ///< Of the renderer, when it drew the sums.
};

/// A view as a renderer takes it, for a map with this grid and quantum.
[[nodiscard]] Fan fan_of(const View& view, const Grid& grid, double quantum);

}  // namespace skulk
