#pragma once

#include <cstdint>

#include "server/engine/core/error.hpp"

namespace skulk {

/// A count of effort that depends on neither the machine nor what is cached. The unit is about one
/// expanded node of a path search.
using WorkUnits = std::uint64_t;

/// Long work reports its effort here as it goes, from one thread, while it holds no lock.
class WorkMeter {
 public:
  virtual ~WorkMeter() = default;

  /// May throw to end the work, or block to pause it.
  virtual void spend(WorkUnits units) = 0;
};

class OutOfWork : public Error {
 public:
  OutOfWork() : Error("the work passed its budget") {}
};

/// Throws OutOfWork once more than a limit has been spent.
class WorkLimit final : public WorkMeter {
 public:
  explicit WorkLimit(WorkUnits most) : most_(most) {}

  void spend(WorkUnits units) override {
    if ((spent_ += units) > most_) throw OutOfWork();
  }
  [[nodiscard]] WorkUnits spent() const { return spent_; }

 private:
  WorkUnits most_;
  WorkUnits spent_ = 0;
};

}  // namespace skulk
