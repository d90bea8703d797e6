#include <spdlog/spdlog.h>

#include <chrono>
#include <csignal>
#include <cstdlib>
#include <thread>

#include "server/engine/core/error.hpp"
#include "server/flags.hpp"
#include "server/service/server.hpp"

namespace {

using Seconds = std::chrono::duration<double>;

constexpr int kFailure = 1;
constexpr int kBadUsage = 2;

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

void reload_tokens(skulk::Server& server) {
  try {
    server.reload_tokens();
  } catch (const skulk::Error& error) {
    spdlog::error("keeping the tokens as they were: {}", error.what());
  }
}

/// It logs nothing, since a log that no one reads may be what hangs.
void fail_after(Seconds time) {
  std::thread([time] {
    std::this_thread::sleep_for(time);
    std::_Exit(kFailure);
  }).detach();
}

/// Serves until SIGINT or SIGTERM.
void serve(const skulk::Flags& flags) {
  const sigset_t signals = block_signals();
  skulk::Server server(flags.server);
  int received = 0;
  while (sigwait(&signals, &received) == 0 && received == SIGHUP) reload_tokens(server);

  const Seconds patience(flags.drain_seconds);
  fail_after(patience + kExitMargin);
  spdlog::info("stopping on {}", received == SIGINT ? "SIGINT" : "SIGTERM");
  if (!server.drain(patience)) {
    spdlog::warn("stopped without waiting for a call that cannot be cancelled");
    std::_Exit(0);
  }
  spdlog::info("stopped");
}

}  // namespace

int main(int argc, char** argv) {
  bool logs_json = false;
  try {
    const std::optional<skulk::Flags> flags = skulk::read_flags(argc, argv);
    if (!flags) return 0;
    skulk::gate::start_logging(flags->log_format, flags->log_level);
    logs_json = flags->log_format == skulk::gate::LogFormat::kJson;
    serve(*flags);
    return 0;
  } catch (const std::exception& error) {
    const std::string message = skulk::without_store_url(error.what());
    if (logs_json) {
      spdlog::set_level(spdlog::level::err);
      spdlog::error("{}", message);
    } else {
      std::fprintf(stderr, "skulkd: %s\n", message.c_str());
    }
    return dynamic_cast<const skulk::InvalidInput*>(&error) != nullptr ? kBadUsage : kFailure;
  }
}
