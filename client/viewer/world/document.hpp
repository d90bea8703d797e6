#pragma once

#include <set>
#include <string>
#include <vector>

#include "client/viewer/world/edit.hpp"

namespace skulk::viewer {

/// A scenario as it was opened, and the edits since.
class Document {
 public:
  /// Lends an id to each obstacle that has none, since only those can be changed.
  explicit Document(v1::Scenario scenario);

  void add(Edit edit);

  /// Takes back the last gesture. False if there is none.
  bool undo();

  [[nodiscard]] v1::Scenario edited() const;

  /// The same without the ids that were lent.
  [[nodiscard]] v1::Scenario for_saving() const;

 private:
  v1::Scenario original_;
  std::set<std::string> lent_ids_;
  std::vector<Edit> edits_;
};

}  // namespace skulk::viewer
