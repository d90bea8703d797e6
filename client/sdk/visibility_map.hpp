#pragma once

#include <optional>
#include <span>

#include "skulk/v1/visibility.pb.h"

namespace skulk::sdk {

/// The visibility map of one revision, or the region of it that was asked for.
class VisibilityMap {
 public:
  /// Puts the parts of a GetVisibilityMap stream together. Throws an Error with DATA_LOSS unless
  /// their tiles fill a rectangle of the grid.
  explicit VisibilityMap(std::span<const v1::GetVisibilityMapResponse> parts);

  [[nodiscard]] const v1::Revision& revision() const { return revision_; }

  /// Warnings for the names in the request that match nothing.
  [[nodiscard]] const google::protobuf::RepeatedPtrField<std::string>& warnings() const {
    return warnings_;
  }

  /// The whole map's cells, even if only a region is held.
  [[nodiscard]] const v1::MapGrid& grid() const { return grid_; }

  /// The cells that are held, as one tile.
  [[nodiscard]] const v1::MapTile& cells() const { return cells_; }

  /// The visibility of the cell that contains a point, in world units. Returns nullopt for a cell
  /// that is not held, since 0 would mean unseen.
  [[nodiscard]] std::optional<float> at(double x, double y) const;

 private:
  v1::Revision revision_;
  v1::MapGrid grid_;
  v1::MapTile cells_;
  google::protobuf::RepeatedPtrField<std::string> warnings_;
};

}  // namespace skulk::sdk
