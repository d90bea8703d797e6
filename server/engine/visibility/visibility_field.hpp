#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "server/engine/core/cancel.hpp"
#include "server/engine/visibility/gain_map.hpp"
#include "server/engine/visibility/renderer.hpp"
#include "server/engine/visibility/view.hpp"
#include "server/engine/visibility/visibility_map.hpp"

namespace skulk {

/// The index of an observer's view in `views`, or `views.size()` for an unknown id.
[[nodiscard]] std::size_t index_of(const Views& views, std::string_view id);

/// The view whose observer equals `observer` in every field, or null.
[[nodiscard]] std::shared_ptr<const View> view_among(const Views& views, const Observer& observer);

/// The grid, body size and gains that a visibility map is drawn for.
struct RenderTarget {
  Grid grid;
  double radius = 0;                     ///< The sight radius of the bodies.
  std::shared_ptr<const GainMap> gains;  ///< Null: 1 everywhere.
};

/// An observer's own body.
struct ObserverBody {
  Vec2 center;
  double radius = 0;
  double firmness = 1;  ///< The fraction of the usual overlap penalty that applies to this body.

  friend bool operator==(const ObserverBody&, const ObserverBody&) = default;
};

/// The bodies of the observers that have one, sorted by x.
[[nodiscard]] std::vector<ObserverBody> bodies_of(const Views& views);

/// What some observers see: the exact view of each, and the visibility map that sums the views for
/// bodies of one size. Immutable.
class VisibilityField {
 public:
  /// Draws only the views that differ from those of `before`, which may be null. The resulting map
  /// is the same as after a full redraw.
  VisibilityField(Views views, RenderTarget render_target, const VisibilityField* before,
                  Renderer& renderer, const CancelCheck& cancelled);

  [[nodiscard]] const Views& views() const { return views_; }
  [[nodiscard]] const RenderTarget& render_target() const { return render_target_; }
  /// With the gains applied.
  [[nodiscard]] const VisibilityMap& map() const { return scaled_ ? *scaled_ : sums_; }
  /// The bodies of the observers with a radius above 0, sorted by x.
  [[nodiscard]] std::span<const ObserverBody> bodies() const { return bodies_; }

 private:
  /// The result is valid only if the renderer is still in `generation_` on return.
  void draw(const VisibilityField* before, Renderer& renderer, const CancelCheck& cancelled);

  RenderTarget render_target_;
  Views views_;
  std::vector<ObserverBody> bodies_;
  VisibilityMap sums_;  ///< In whole quanta, so that a view can be subtracted exactly.
  std::optional<VisibilityMap> scaled_;  ///< Set if there are gains. Shares tiles with `sums_`.
  std::uint64_t generation_ = 0;         ///< The renderer's generation when it drew `sums_`.
};

}  // namespace skulk
