#pragma once

#include "tests/client/scratch.hpp"
#include "tests/service/house.hpp"
#include "tests/support/eventually.hpp"

namespace skulk::test {

/// The house, on a server with a store.
class Kept : public House {
 protected:
  Kept() { options.store.data_dir = folder.path("data"); }

  v1::EnvironmentSummary summary(const std::string& fields = "") {
    return call(&Stub::GetEnvironment, fields).summary();
  }

  std::string level_text(const std::string& fields = "") {
    return call(&Stub::GetEnvironment, "include_environment: true " + fields)
        .environment()
        .DebugString();
  }

  /// The ids that are listed, those that are not in memory in brackets. It counts as no use of
  /// them.
  std::string listed() {
    std::string ids;
    const v1::ListEnvironmentsResponse list = call(&Stub::ListEnvironments);
    for (const v1::EnvironmentSummary& one : list.summaries()) {
      if (!ids.empty()) ids += " ";
      ids += one.loaded() ? one.id() : "[" + one.id() + "]";
    }
    return ids;
  }

  static std::string room(const std::string& id, const std::string& fields = "") {
    return "environment {id: '" + id + "' bounds {max {x: 10 y: 10}} cell_size: 0.5 " + fields +
           "} ";
  }

  Scratch folder;
};

}  // namespace skulk::test
