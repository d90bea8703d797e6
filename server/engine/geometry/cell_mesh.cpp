#include "server/engine/geometry/cell_mesh.hpp"

namespace skulk {
namespace {

constexpr std::uint32_t kGone = ~0U;

class CellMerger {
 public:
  CellMerger(CellMesh& mesh, const CancelCheck& cancelled)
      : mesh_(mesh), cancelled_(cancelled), previous_(mesh.size()) {
    for (std::uint32_t id = 0; id < mesh.size(); ++id) previous_[mesh[id].next] = id;
  }

  void merge_where_convex() {
    for (std::uint32_t id = 0; id < mesh_.size(); ++id) {
      poll_at(id, cancelled_);
      const std::uint32_t other = mesh_[id].twin;
      if (other == CellSide::kSolid || other < id) continue;
      if (flat(id) || flat(other) ||
          (convex(previous_[id], mesh_[other].next) && convex(previous_[other], mesh_[id].next))) {
        link(previous_[id], mesh_[other].next);
        link(previous_[other], mesh_[id].next);
        previous_[id] = previous_[other] = kGone;
      }
    }
  }

  /// Copies the sides that are left, cell by cell, and joins the pieces of each wall.
  std::vector<std::uint32_t> pack() && {
    CellMesh packed;
    packed.reserve(mesh_.size() / 2);
    std::vector<std::uint32_t> new_ids(mesh_.size(), kGone);
    for (std::uint32_t first = 0; first < mesh_.size(); ++first) {
      poll_at(first, cancelled_);
      if (previous_[first] == kGone || new_ids[first] != kGone) continue;
      const std::size_t start = packed.size();
      for (std::uint32_t id = first; new_ids[id] == kGone; id = mesh_[id].next) {
        if (id != first && mesh_[id].line == packed.back().line) {
          packed.back().segment.to = mesh_[id].segment.to;
        } else {
          packed.push_back(mesh_[id]);
          packed.back().next = packed.size();
        }
        new_ids[id] = packed.size() - 1;
      }
      packed.back().next = start;
    }
    for (CellSide& side : packed) {
      if (side.twin != CellSide::kSolid) side.twin = new_ids[side.twin];
    }
    // A removed side still links to a side that was in its cell at the time.
    for (std::uint32_t id = 0; id < mesh_.size(); ++id) {
      std::uint32_t heir = id;
      while (new_ids[heir] == kGone) heir = mesh_[heir].next;
      new_ids[id] = new_ids[heir];
    }
    mesh_ = std::move(packed);
    return new_ids;
  }

 private:
  /// A cell with two sides has no area.
  [[nodiscard]] bool flat(std::uint32_t id) const { return mesh_[id].next == previous_[id]; }

  [[nodiscard]] bool convex(std::uint32_t in, std::uint32_t out) const {
    const auto along = [&](std::uint32_t id) {
      return mesh_[id].segment.to - mesh_[id].segment.from;
    };
    return mesh_[in].line == mesh_[out].line || cross(along(in), along(out)) > 0;
  }

  void link(std::uint32_t from, std::uint32_t to) {
    mesh_[from].next = to;
    previous_[to] = from;
  }

  CellMesh& mesh_;
  const CancelCheck& cancelled_;
  std::vector<std::uint32_t> previous_;  ///< kGone for a side that was taken out.
};

}  // namespace

std::vector<std::uint32_t> merge_cells(CellMesh& mesh, const CancelCheck& cancelled) {
  CellMerger merger(mesh, cancelled);
  merger.merge_where_convex();
  return std::move(merger).pack();
}

}  // namespace skulk
