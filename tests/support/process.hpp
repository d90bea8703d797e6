#pragma once

#include <sys/types.h>

#include <string>
#include <string_view>
#include <vector>

#include "tests/client/scratch.hpp"

namespace skulk::test {

using Words = std::vector<std::string>;

struct Outcome {
  int status = 0;  ///< The exit status, or 128 plus the signal that ended it.
  std::string out;
  std::string err;
};

/// A child process on pipes, killed if it outlives this object. It never sees the SKULK_ and
/// SKULKD_ variables of whoever runs the tests.
class Process {
 public:
  /// As in a shell, NAME=VALUE words may come before the program.
  explicit Process(const Words& command);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  [[nodiscard]] pid_t id() const { return id_; }

  void write(std::string_view text) const;
  /// After SIGSTOP it returns once every thread has stopped.
  void signal(int number) const;

  /// Each waits for a whole line; empty at the end of the stream.
  [[nodiscard]] std::string read_line() const;
  [[nodiscard]] std::string read_error_line() const;

  /// Closes the pipe from its standard output, as `head` does.
  void stop_reading();

  /// Waits for its end, with what it wrote that has not been read yet.
  Outcome wait();

  /// Ends its input first.
  Outcome finish();

 private:
  pid_t id_ = 0;
  int in_ = -1;
  int out_ = -1;
  int err_ = -1;
};

/// Runs `skulk` to its end.
Outcome skulk(Words arguments, std::string_view input = "");

/// A `skulkd` on a free loopback port, with an empty data directory of its own.
class Daemon {
 public:
  /// `flags` may name another --listen or --data-dir. `variables` are NAME=VALUE words.
  explicit Daemon(const std::string& backend = "cpu", const Words& flags = {},
                  const Words& variables = {});

  [[nodiscard]] const std::string& address() const { return address_; }
  /// Empty without --http.
  [[nodiscard]] const std::string& http_address() const { return http_address_; }
  /// What it logged up to "listening on".
  [[nodiscard]] const std::string& first_log() const { return first_log_; }
  [[nodiscard]] Process& process() { return process_; }

  /// Runs `skulk` with this as its --server.
  Outcome skulk(Words arguments, std::string_view input = "") const;

 private:
  Scratch data_;
  Process process_;
  std::string first_log_;
  std::string address_;
  std::string http_address_;
};

}  // namespace skulk::test
