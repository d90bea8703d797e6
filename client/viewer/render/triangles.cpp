#include "client/viewer/render/triangles.hpp"

#include <GL/glu.h>

#include <array>
#include <deque>
#include <memory>

namespace skulk::viewer {
namespace {

using Vertex = std::array<double, 3>;

struct Tessellation {
  std::deque<Vertex> vertices;  ///< GLU holds pointers to them.
  std::vector<Vec2> corners;
};

void take_corner(const Vertex* vertex, Tessellation* work) {
  work->corners.push_back({(*vertex)[0], (*vertex)[1]});
}

void make_crossing(const double* place, void** /*neighbours*/, float* /*weights*/, void** made,
                   Tessellation* work) {
  *made = &work->vertices.emplace_back(Vertex{place[0], place[1], 0});
}

/// With this callback, GLU gives single triangles, and no strips or fans.
void ignore_edge_flag(GLboolean /*on_outline*/) {}

}  // namespace

std::vector<Vec2> triangles_of(std::span<const Ring> rings) {
  const std::unique_ptr<GLUtesselator, void (*)(GLUtesselator*)> owner(gluNewTess(), gluDeleteTess);
  GLUtesselator* const glu = owner.get();
  gluTessCallback(glu, GLU_TESS_VERTEX_DATA, reinterpret_cast<_GLUfuncptr>(take_corner));
  gluTessCallback(glu, GLU_TESS_COMBINE_DATA, reinterpret_cast<_GLUfuncptr>(make_crossing));
  gluTessCallback(glu, GLU_TESS_EDGE_FLAG, reinterpret_cast<_GLUfuncptr>(ignore_edge_flag));
  gluTessNormal(glu, 0, 0, 1);

  Tessellation work;
  gluTessBeginPolygon(glu, &work);
  for (const Ring& ring : rings) {
    gluTessBeginContour(glu);
    for (const Vec2 point : ring) {
      Vertex& vertex = work.vertices.emplace_back(Vertex{point.x, point.y, 0});
      gluTessVertex(glu, vertex.data(), &vertex);
    }
    gluTessEndContour(glu);
  }
  gluTessEndPolygon(glu);
  return std::move(work.corners);
}

std::vector<Vec2> triangle_fan(Vec2 centre, const Ring& ring) {
  std::vector<Vec2> corners;
  for (std::size_t i = 0; i < ring.size(); ++i) {
    corners.insert(corners.end(), {centre, ring[i], ring[(i + 1) % ring.size()]});
  }
  return corners;
}

}  // namespace skulk::viewer
