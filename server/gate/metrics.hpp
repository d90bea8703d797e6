#pragma once

#include <grpcpp/support/status_code_enum.h>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "server/gate/status.hpp"

namespace skulk::gate {

/// A server's Prometheus metrics. No label holds a user's text, so the series are few and fixed.
/// Times are in seconds. Thread-safe.
class Metrics {
 public:
  /// `methods` are the names that `count_call` will be given.
  explicit Metrics(const std::vector<std::string>& methods);
  ~Metrics();

  void count_call(std::string_view method, grpc::StatusCode code, double seconds);
  void count_wait(double seconds);
  void count_frame(double seconds);
  void count_draw(double seconds);
  void count_step(double seconds);
  void count_dropped_steps(std::size_t count);
  void count_gl_failure();

  /// The text that Prometheus scrapes: what has been counted, and gauges of `status`.
  [[nodiscard]] std::string exposition(const Status& status) const;

 private:
  struct Series;
  std::unique_ptr<Series> series_;
};

}  // namespace skulk::gate
