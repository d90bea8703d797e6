#pragma once

#include <gmock/gmock.h>

#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "client/levels/import.hpp"
#include "tests/client/scratch.hpp"

namespace skulk::test {

using Outline = google::protobuf::RepeatedPtrField<v1::Point>;

inline std::vector<Outline> rings_of(const v1::Environment& level) {
  std::vector<Outline> rings;
  for (const v1::Obstacle& obstacle : level.obstacles()) {
    rings.push_back(obstacle.outline());
    for (const v1::Ring& hole : obstacle.holes()) rings.push_back(hole.points());
  }
  return rings;
}

/// Counts the sides to the right of the point.
inline bool encloses(const Outline& ring, double x, double y) {
  bool inside = false;
  for (int i = 0; i < ring.size(); ++i) {
    const v1::Point& a = ring[i];
    const v1::Point& b = ring[(i + 1) % ring.size()];
    if ((a.y() < y) == (b.y() < y)) continue;
    if (a.x() + (b.x() - a.x()) * (y - a.y()) / (b.y() - a.y()) > x) inside = !inside;
  }
  return inside;
}

inline int obstacles_over(const v1::Environment& level, double x, double y) {
  int count = 0;
  for (const v1::Obstacle& obstacle : level.obstacles()) {
    count += encloses(obstacle.outline(), x, y);
    for (const v1::Ring& hole : obstacle.holes()) count -= encloses(hole.points(), x, y);
  }
  return count;
}

/// The cells of the bounds from the least y, as # where an obstacle covers the centre, and with /
/// between the rows.
inline std::string sketch(const v1::Environment& level, double cell = 1) {
  const v1::Point& min = level.bounds().min();
  const v1::Point& max = level.bounds().max();
  std::string rows;
  for (int row = 0; min.y() + (row + 0.5) * cell < max.y(); ++row) {
    if (row > 0) rows += '/';
    for (int column = 0; min.x() + (column + 0.5) * cell < max.x(); ++column) {
      const double x = min.x() + (column + 0.5) * cell;
      rows += obstacles_over(level, x, min.y() + (row + 0.5) * cell) > 0 ? '#' : '.';
    }
  }
  return rows;
}

MATCHER_P2(IsAt, x, y, "") { return std::hypot(arg.x() - x, arg.y() - y) < 1e-9; }

/// Tests that import files of one name, with `options`.
class Importing : public testing::Test {
 protected:
  explicit Importing(std::string file_name) : file_name_(std::move(file_name)) {
    options.warn = [this](const std::string& warning) { warnings.push_back(warning); };
  }

  v1::Scenario read(const std::string& text, const std::string& name = "") {
    return import_level(scratch.write(name.empty() ? file_name_ : name, text), options);
  }

  v1::Environment load(const std::string& text, const std::string& name = "") {
    return read(text, name).environment();
  }

  /// The message, without the file's name in front.
  std::string refusal(const std::string& text, const std::string& name = "") {
    try {
      return "accepted " + load(text, name).id();
    } catch (const BadInput& error) {
      return replaced(error.what(), scratch.path(name.empty() ? file_name_ : name) + ": ", "");
    }
  }

  /// The ways in which editors save the same ASCII lines.
  static std::vector<std::string> resavings(const std::string& text) {
    std::string utf16 = "\xFF\xFE";
    for (const char letter : text) utf16 += {letter, '\0'};
    return {kByteOrderMark + text,           replaced(text, "\n", "\r\n"),
            replaced(text, "\n", "\r"),      replaced("\n" + text, "\n", " \t\n\n"),
            text.substr(0, text.size() - 1), utf16};
  }

  void expect_same_however_saved(const std::string& text) {
    for (const std::string& saved : resavings(text)) {
      EXPECT_EQ(read(saved).DebugString(), read(text).DebugString()) << saved;
    }
  }

  Scratch scratch;
  ImportOptions options;
  std::vector<std::string> warnings;

 private:
  std::string file_name_;
};

}  // namespace skulk::test
