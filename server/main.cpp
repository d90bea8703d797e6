#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>

#include <CLI/CLI.hpp>
#include <csignal>
#include <map>
#include <string>

#include "server/engine/core/error.hpp"
#include "server/service/server.hpp"

namespace {

constexpr int kFailure = 1;
constexpr int kBadUsage = 2;

/// Serves until SIGINT or SIGTERM.
void serve(const skulk::ServerOptions& options) {
  // Blocked before any thread starts, so that all inherit the mask and only sigwait gets them.
  sigset_t stop_signals;
  sigemptyset(&stop_signals);
  sigaddset(&stop_signals, SIGINT);
  sigaddset(&stop_signals, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &stop_signals, nullptr);

  const skulk::Server server(options);
  int received = 0;
  sigwait(&stop_signals, &received);
  spdlog::info("stopping on {}", received == SIGINT ? "SIGINT" : "SIGTERM");
}

int run(int argc, char** argv) {
  const std::map<std::string, skulk::Backend> backends{
      {"auto", skulk::Backend::kAuto}, {"gl", skulk::Backend::kGl}, {"cpu", skulk::Backend::kCpu}};
  skulk::ServerOptions options{.listen = "127.0.0.1:50515"};
  std::string backend = "auto";
  std::string log_level = "info";

  CLI::App app("Serves stealth path planning over gRPC.", "skulkd");
  app.footer("Example:\n  skulkd --listen 127.0.0.1:50515 --backend cpu --threads 4");
  app.set_version_flag("--version", "skulkd " SKULK_VERSION);
  app.option_defaults()->always_capture_default();
  app.add_option("--listen", options.listen, "Where to listen; port 0 picks a free one")
      ->type_name("HOST:PORT");
  app.add_option("--backend", backend, "What draws the visibility map; auto is gl on a GPU")
      ->check(CLI::IsMember(backends));
  app.add_option("--threads", options.threads, "The most that one batch or update uses; 0: all")
      ->check(CLI::Range(0, 1024));
  app.add_option("--log-level", log_level, "The least that is logged; debug adds refused calls")
      ->check(CLI::IsMember({"debug", "info", "warn", "error", "off"}));
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kBadUsage;
  }
  if (options.listen.empty()) throw skulk::InvalidInput("listen: must be HOST:PORT, is empty");

  options.backend = backends.at(backend);
  spdlog::set_default_logger(spdlog::stderr_color_mt("skulkd"));
  spdlog::set_level(spdlog::level::from_str(log_level));
  serve(options);
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return run(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "skulkd: %s\n", error.what());
    return dynamic_cast<const skulk::InvalidInput*>(&error) != nullptr ? kBadUsage : kFailure;
  }
}
