#include "server/daemon/daemon.hpp"

#include <spdlog/spdlog.h>
#include <systemd/sd-daemon.h>

#include <chrono>
#include <csignal>
#include <cstdlib>
#include <thread>

#include "server/engine/core/error.hpp"

namespace skulk {
namespace {

using Seconds = std::chrono::duration<double>;

/// The process exits at most this long after the drain's timeout, even if something hangs.
constexpr Seconds kExitMargin{5};

/// Call before any thread starts, so that all inherit the mask and only sigwait gets the signals.
sigset_t block_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGHUP, SIGINT, SIGTERM}) sigaddset(&signals, signal);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::signal(SIGPIPE, SIG_IGN);  // The reader of the log may exit.
  std::signal(SIGXFSZ, SIG_IGN);  // A file size limit then fails a write, like a full disk.
  return signals;
}

void reload_tokens(Server& server) {
  try {
    server.reload_tokens();
  } catch (const Error& error) {
    spdlog::error("keeping the tokens as they were: {}", error.what());
  }
}

/// Exits with a failure after `time`. Logs nothing, since the log may be what hangs.
void fail_after(Seconds time) {
  std::thread([time] {
    std::this_thread::sleep_for(time);
    std::_Exit(EXIT_FAILURE);
  }).detach();
}

}  // namespace

void serve_until_stopped(const Flags& flags) {
  const sigset_t signals = block_signals();
  Server server(flags.server);
  sd_notify(0, "READY=1");  // Does nothing unless systemd waits for it.
  int received = 0;
  while (sigwait(&signals, &received) == 0 && received == SIGHUP) reload_tokens(server);

  const Seconds patience(flags.drain_seconds);
  fail_after(patience + kExitMargin);
  spdlog::info("stopping on {}", received == SIGINT ? "SIGINT" : "SIGTERM");
  if (!server.drain(patience)) {
    spdlog::warn("stopped without waiting for a call that cannot be cancelled");
    std::_Exit(EXIT_SUCCESS);
  }
  spdlog::info("stopped");
}

}  // namespace skulk
