#pragma once

#include <string>

#include "client/picture/frame.hpp"
#include "client/picture/legend.hpp"
#include "skulk/v1/field.pb.h"

namespace skulk::picture {

/// Draws a field's cost as contours, and its flow as arrows. One without cells draws nothing.
class FieldLayer {
 public:
  /// It keeps references to both.
  FieldLayer(const Frame& frame, const v1::GetFieldResponse& field);

  void explain(Legend& legend, const std::string& id) const;
  void contours(Canvas& canvas) const;
  void arrows(Canvas& canvas) const;

 private:
  /// The centre of a cell; between centres for fractions.
  [[nodiscard]] Spot spot(double column, double row) const;
  /// The pieces in the square between the centres of this cell and of three after it.
  void trace_square(int column, int row, std::vector<Line>& pieces) const;

  const Frame& frame_;
  const v1::GetFieldResponse& field_;
  int columns_, rows_;
  double interval_ = 0;  ///< Of cost between contours. 0: there are none.
};

}  // namespace skulk::picture
