#pragma once

#include <array>
#include <stdexcept>

#include "tests/operations/caller.hpp"
#include "tests/support/process.hpp"

namespace skulk::test {

/// PostgreSQL, HAProxy and three replicas, run by scripts/cluster.
class Cluster : public testing::Test {
 protected:
  Cluster() {
    for (std::string& address : replicas_) address = last_word();
    logs_ = last_word();
    proxy = last_word();
  }

  ~Cluster() override {
    if (HasFailure())
      std::cout << Process({"sh", "-c", "tail -n 40 \"$0\"/*.log", logs_}).finish().out;
    script_.finish();
  }

  /// `command` is one of the script's.
  void order(const std::string& command) {
    script_.write(command + "\n");
    ASSERT_EQ(last_word(), "done");
  }

  /// Past the proxy, as when routing has moved. Replicas count from 1.
  [[nodiscard]] Caller at(int replica, const std::string& id = "hall") const {
    return {replicas_.at(replica - 1), id};
  }

  /// All that a replica has logged.
  [[nodiscard]] std::string log_of(int replica) const {
    return Process({"cat", logs_ + "/" + std::to_string(replica) + ".log"}).finish().out;
  }

  std::string proxy;

 private:
  std::string last_word() {
    std::string line = script_.read_line();
    if (line.empty()) throw std::runtime_error("the cluster has ended: " + script_.finish().err);
    line.pop_back();
    return line.substr(line.rfind(' ') + 1);
  }

  Process script_{{CLUSTER, SKULKD}};
  std::array<std::string, 3> replicas_;
  std::string logs_;
};

}  // namespace skulk::test
