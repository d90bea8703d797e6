#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>
#include <future>
#include <stdexcept>
#include <thread>
#include <vector>

#include "client/cli/commands.hpp"
#include "client/cli/load/match.hpp"
#include "client/cli/load/neighbour.hpp"
#include "client/cli/output.hpp"
#include "client/cli/progress_line.hpp"
#include "client/levels/import.hpp"
#include "client/sdk/sleep.hpp"
#include "client/session/connect.hpp"
#include "client/session/interrupt.hpp"
#include "client/session/temporary.hpp"

namespace skulk::cli {
namespace {

/// While this object lives, an interrupt becomes a stop request. The process ends only afterwards.
class GentleStop {
 public:
  ~GentleStop() { over_.set_value(); }

  [[nodiscard]] std::stop_source& source() { return source_; }

 private:
  std::stop_source source_;
  std::promise<void> over_;
  std::stop_callback<std::function<void()>> on_interrupt_{
      interruption(),
      [this, over = over_.get_future().share(), owner = std::this_thread::get_id()] {
        source_.request_stop();
        // If the interrupt came first, the owning thread runs this callback and must not wait.
        if (std::this_thread::get_id() != owner) over.wait();
      }};
};

/// On a terminal, rewrites one line and finally erases it. In a log, prints a line each second.
void show_progress(const std::stop_token& stop, const load::LoadStats& stats) {
  ProgressLine line;
  while (sdk::sleep_until(load::Clock::now() + std::chrono::seconds(1), stop)) {
    if (isatty(STDERR_FILENO) != 0) {
      line.show([&] { return stats.progress(); });
    } else {
      std::fputs((stats.progress() + '\n').c_str(), stderr);
    }
  }
}

void play_matches(const load::Run& run, std::stop_source& stop) {
  const std::jthread progress(show_progress, std::cref(run.stats));
  std::vector<std::future<void>> matches;
  try {
    for (std::uint32_t i = 0; i < run.options.matches; ++i) {
      matches.push_back(
          std::async(std::launch::async, load::play_match, std::cref(run), i, stop.get_token()));
    }
    for (std::future<void>& match : matches) match.get();
  } catch (...) {
    stop.request_stop();  // The futures' destructors wait for the other matches.
    throw;
  }
}

}  // namespace

void run_load(const Options& options) {
  const sdk::ClientOptions client = client_options(options);
  const v1::Scenario scenario = import_level(options.input, options.level);
  const std::string id = temporary_id(options.environment_id.empty() ? scenario.environment().id()
                                                                     : options.environment_id);
  load::LoadStats stats;
  const load::Clock::time_point start = load::Clock::now();
  // Durable where the server has a store, so that every replica can clone it.
  const Temporary source(create(sdk::Client(options.server, client), scenario, id,
                                temporary_retention(v1::DURABILITY_UNSPECIFIED))
                             .environment);
  stats.answered(load::Operation::kCreate, start);
  const load::LevelInfo level_info = in_file(
      options.input, [&] { return load::survey(source.environment(), scenario, options.load); });

  const load::Run run{options.load, options.server, client, id, level_info, stats};
  const load::NoisyNeighbour neighbour(run);
  GentleStop stop;
  play_matches(run, stop.source());
  stats.print(options.json);
  if (stats.errors() > 0)
    throw std::runtime_error("the run met " + counted(stats.errors(), "error"));
}

}  // namespace skulk::cli
