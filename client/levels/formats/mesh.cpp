#include "client/levels/formats/mesh.hpp"

#include <fmt/core.h>

#include <utility>
#include <vector>

#include "client/levels/formats/lines.hpp"
#include "client/levels/shapes/areas.hpp"
#include "client/levels/shapes/rings.hpp"
#include "client/levels/text.hpp"
#include "server/engine/level/limits.hpp"

namespace skulk::levels {
namespace {

constexpr int kMaxMeshItems = limits::kObstaclePoints;

/// Reads a text word by word, across lines. Each `name` is for an error message.
class Words {
 public:
  explicit Words(std::string_view text) : lines_(text) {}

  [[nodiscard]] bool at_end() {
    if (next_ == words_.size()) {
      words_ = words_of(lines_.next());
      next_ = 0;
    }
    return words_.empty();
  }

  std::string_view next(std::string_view name) {
    if (at_end()) fail(fmt::format("the file ends before {}", name));
    return words_[next_++];
  }

  double number(std::string_view name) { return lines_.number(next(name), name); }

  int whole_number(std::string_view name, int least, int most) {
    return lines_.whole_number(next(name), name, least, most);
  }

  [[noreturn]] void fail(std::string_view cause) const { lines_.fail(cause); }

 private:
  Lines lines_;
  std::vector<std::string_view> words_;
  std::size_t next_ = 0;
};

class MeshReader {
 public:
  explicit MeshReader(std::string_view text) : words_(text) {
    const std::string_view first = words_.next("the word \"mesh\"");
    if (lower_case(first) != "mesh") {
      words_.fail(fmt::format("needs the word \"mesh\" first, has {}", excerpt(first)));
    }
    version_ = words_.whole_number("the version", 2, 3);
    const int vertices = words_.whole_number("the count of vertices", 3, kMaxMeshItems);
    faces_ = words_.whole_number("the count of faces", 1, kMaxMeshItems);
    for (int i = 0; i < vertices; ++i) read_vertex();
    for (int i = 0; i < faces_; ++i) read_face();
    if (!words_.at_end()) words_.fail(fmt::format("there is more after the {} faces", faces_));
  }

  [[nodiscard]] v1::Environment level() const {
    const auto is_wall = [&](EdgeUse use) { return walls_[use.ring][use.edge]; };
    std::vector<Segment> fences;
    for (const SharedEdge& edge : shared_edges(floors_)) {
      if (is_wall(edge.first) || is_wall(edge.second)) fences.push_back(edge.line);
    }
    return level_with_floors(floors_, fences);
  }

 private:
  [[nodiscard]] int first_index() const { return version_ == 2 ? 0 : 1; }

  int read_neighbour(std::string_view name) {
    return version_ == 2 ? words_.whole_number(name, -1, faces_ - 1)
                         : words_.whole_number(name, -faces_, faces_);
  }

  void read_vertex() {
    vertices_.push_back({words_.number("a vertex's x"), words_.number("a vertex's y")});
    if (version_ == 3) return;
    const int faces = words_.whole_number("a vertex's count of faces", 0, kMaxMeshItems);
    for (int i = 0; i < faces; ++i) read_neighbour("a vertex's face");
  }

  void read_face() {
    const bool walkable = version_ == 2 || words_.whole_number("a face's walkable flag", 0, 1) == 1;
    const int vertices = static_cast<int>(vertices_.size());
    Ring ring(words_.whole_number("a face's count of vertices", 3, vertices));
    for (Vec2& point : ring) {
      const int first = first_index();
      point =
          vertices_[words_.whole_number("a face's vertex", first, first + vertices - 1) - first];
    }
    // Neighbour j lies across the side that ends at vertex j.
    std::vector<bool> walls(ring.size());
    for (std::size_t j = 0; j < ring.size(); ++j) {
      walls[(j + ring.size() - 1) % ring.size()] =
          read_neighbour("a face's neighbour") < first_index();
    }
    if (!walkable) return;
    floors_.push_back(std::move(ring));
    walls_.push_back(std::move(walls));
  }

  Words words_;
  int version_ = 0;
  int faces_ = 0;
  std::vector<Vec2> vertices_;
  std::vector<Ring> floors_;
  std::vector<std::vector<bool>> walls_;  ///< For each side of each floor, whether it is a wall.
};

}  // namespace

v1::Environment parse_mesh(std::string_view text) { return MeshReader(text).level(); }

}  // namespace skulk::levels
