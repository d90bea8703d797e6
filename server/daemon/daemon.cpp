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

/// The process is gone at most so long after the drain's time, whatever hangs.
constexpr Seconds kExitMargin{5};

/// Call it before any thread starts, so that all inherit the mask and only sigwait gets them.
sigset_t block_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGHUP, SIGINT, SIGTERM}) sigaddset(&signals, signal);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::signal(SIGPIPE, SIG_IGN);  // Whoever reads the log may go away.
  std::signal(SIGXFSZ, SIG_IGN);  // A limit on the size of files fails a write, like a full disk.
  return signals;
}

void reload_tokens(Server& server) {
  try {
    server.reload_tokens();
  } catch (const Error& error) {
    spdlog::error("keeping the tokens as they were: {}", error.what());
  }
}

/// It logs nothing, since a log that no one reads may be what hangs.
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
