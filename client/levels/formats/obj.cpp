#include "client/levels/formats/obj.hpp"

#include <fmt/format.h>
#include <tiny_obj_loader.h>

#include <cmath>
#include <string>
#include <vector>

#include "client/levels/bad_input.hpp"
#include "client/levels/formats/lines.hpp"
#include "client/levels/shapes/rings.hpp"
#include "client/levels/shapes/storey.hpp"
#include "client/levels/text.hpp"
#include "server/engine/level/limits.hpp"

namespace skulk::levels {
namespace {

constexpr std::size_t kMaxFaceCorners = 255;  ///< The library counts a face's corners in a byte.

/// Validates an OBJ file, and keeps only its vertices and faces. The library reads a bad or missing
/// number as 0, checks no indices and reports no line numbers, so this runs first.
class Geometry {
 public:
  explicit Geometry(std::string_view file) : lines_(file) {
    for (std::string_view line = lines_.next(); !line.empty(); line = lines_.next()) {
      std::vector<std::string_view> words = statement(line);
      if (words.empty()) continue;
      const std::string keyword = lower_case(words[0]);
      words.erase(words.begin());
      if (keyword == "v") add_vertex(words);
      if (keyword == "f") add_face(words);
    }
    if (face_lines_.empty()) lines_.fail("the file ends with no face, as in \"f 1 2 3\"");
  }

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] std::size_t line_of(std::size_t face) const { return face_lines_[face]; }

 private:
  /// The words of a line, and of the lines that continue it after a backslash.
  std::vector<std::string_view> statement(std::string_view line) {
    std::vector<std::string_view> words;
    for (;; line = lines_.next()) {
      line = trimmed(line.substr(0, line.find('#')));
      const bool goes_on = line.ends_with('\\');
      line.remove_suffix(goes_on ? 1 : 0);
      for (const std::string_view word : words_of(line)) words.push_back(word);
      if (!goes_on) return words;
    }
  }

  void add_vertex(const std::vector<std::string_view>& words) {
    if (words.size() < 3)
      lines_.fail(fmt::format("a vertex needs 3 numbers, has {}", words.size()));
    if (std::cmp_greater(++vertices_, limits::kObstaclePoints)) {
      lines_.fail(fmt::format("more vertices than the limit of {}", limits::kObstaclePoints));
    }
    text_ += fmt::format("v {} {} {}\n", lines_.number(words[0], "x"), lines_.number(words[1], "y"),
                         lines_.number(words[2], "z"));
  }

  void add_face(const std::vector<std::string_view>& words) {
    if (words.size() < 3 || words.size() > kMaxFaceCorners) {
      lines_.fail(
          fmt::format("a face needs 3 to {} vertices, has {}", kMaxFaceCorners, words.size()));
    }
    text_ += 'f';
    for (const std::string_view word : words) {
      const int index =
          lines_.whole_number(word.substr(0, word.find('/')), "a vertex", -vertices_, vertices_);
      if (index == 0) lines_.fail("vertices count from 1, and this face has vertex 0");
      text_ += fmt::format(" {}", index);
    }
    text_ += '\n';
    face_lines_.push_back(lines_.line_number());
  }

  Lines lines_;
  std::string text_;
  int vertices_ = 0;
  std::vector<std::size_t> face_lines_;
};

std::vector<Face> faces_of(const tinyobj::ObjReader& reader, const Geometry& geometry, UpAxis up) {
  const tinyobj::mesh_t& mesh = reader.GetShapes().front().mesh;
  auto corner = mesh.indices.begin();
  std::vector<Face> faces;
  for (const int corners : mesh.num_face_vertices) {
    Face face{.line = geometry.line_of(faces.size())};
    for (int i = 0; i < corners; ++i, ++corner) {
      const double* xyz = &reader.GetAttrib().vertices[std::size_t{3} * corner->vertex_index];
      face.plan.push_back({xyz[0], xyz[up == UpAxis::kY ? 2 : 1]});
      face.heights.push_back(xyz[up == UpAxis::kY ? 1 : 2]);
    }
    faces.push_back(std::move(face));
  }
  return faces;
}

double area_from_above(const std::vector<Face>& faces) {
  double area = 0;
  for (const Face& face : faces) area += std::abs(signed_area(face.plan));
  return area;
}

}  // namespace

v1::Environment parse_obj(std::string_view text, const StoreyOptions& options, const Warn& warn) {
  const Geometry geometry(text);
  tinyobj::ObjReaderConfig config;
  config.triangulate = false;
  config.vertex_color = false;
  tinyobj::ObjReader reader;
  if (!reader.ParseFromString(geometry.text(), "", config)) throw BadInput(reader.Error());

  const std::vector<Face> faces = faces_of(reader, geometry, options.up.value_or(UpAxis::kY));
  if (!options.up &&
      area_from_above(faces_of(reader, geometry, UpAxis::kZ)) > area_from_above(faces)) {
    throw BadInput("its faces look more along z than along y: give --up z, or else --up y");
  }
  return flatten(faces, options, warn);
}

}  // namespace skulk::levels
