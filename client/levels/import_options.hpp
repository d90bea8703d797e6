#pragma once

#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <vector>

namespace skulk {

/// Receives a warning that part of a file was left out, or may have been misread.
using Warn = std::function<void(const std::string&)>;

enum class UpAxis { kY, kZ };

struct HeightRange {
  double min = std::numeric_limits<double>::lowest();
  double max = std::numeric_limits<double>::max();
};

/// How to flatten a 3D mesh. Heights are in the file's units.
struct StoreyOptions {
  std::optional<UpAxis> up;           ///< Unset: y.
  std::optional<HeightRange> height;  ///< The part to keep, limits included. Unset: all.
  std::optional<double> step;         ///< A higher ledge is a wall; at least 0. Unset: 0.5.
};

struct ImportOptions {
  std::string format;               ///< One of format_names(). Empty: by extension and content.
  std::vector<std::string> layers;  ///< A Tiled map's solid layers. Empty: by their names.
  std::string project;   ///< The Tiled project. Empty: the nearest in or above the map's folder.
  StoreyOptions storey;  ///< For a Wavefront mesh.
  std::string scen;      ///< A Moving AI `.scen` file, which replaces the queries.
  bool scen_corners = false;  ///< On a grid, the `.scen` gives cell corners instead of centres.
  double scale = 1;           ///< Multiplies every length; above 0.
  double simplify = 0;        ///< How far outlines may move, after scaling; at least 0.
  Warn warn = [](const std::string& /*warning*/) {};
};

}  // namespace skulk
