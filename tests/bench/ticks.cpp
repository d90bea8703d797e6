#include <fmt/format.h>

#include <bit>
#include <thread>

#include "server/engine/core/parallel.hpp"
#include "server/engine/visibility/tile_row_mask.hpp"
#include "server/gpu/auto_renderer.hpp"
#include "server/gpu/gl_renderer.hpp"
#include "tests/bench/parts.hpp"

namespace skulk::bench {
namespace {

constexpr int kFramesPerRound = 6;

/// The CPU back end's scan conversion, with one cell shaded at a time.
class ScalarRenderer final : public Renderer {
 public:
  void draw(std::span<const Fan> fans, MapCanvas& canvas) override {
    for (int row = 0; row < canvas.tile_grid().rows; ++row) {
      TileRowMask& band = TileRowMask::of_row(row, canvas.grid());
      for (const Fan& fan : fans) {
        if (!band.meets(fan.box.min.y, fan.box.max.y)) continue;
        band.add_fan(fan);
        band.drain([&](int column, const TileRowMask::TileMask& mask) {
          const Vec2 corner = Vec2{column * kSide + 0.5, row * kSide + 0.5} - fan.eye;
          shade(fan, corner, mask, canvas.tile(column, row));
        });
      }
    }
  }

  [[nodiscard]] std::string description() const override { return "scalar"; }

 private:
  static constexpr int kSide = TileRowMask::kSide;

  static void shade(const Fan& fan, Vec2 corner, const TileRowMask::TileMask& mask,
                    VisibilityMap::Tile& tile) {
    const float scale = fan.inverse_range;
    const float strength = fan.strength;
    const float sign = fan.sign;
    const Falloff falloff = fan.falloff;
    for (int row = 0; row < kSide; ++row) {
      const float y = (static_cast<float>(corner.y) + row) * scale;
      for (std::uint32_t bits = mask[row]; bits != 0; bits &= bits - 1) {
        const int column = std::countr_zero(bits);
        const float x = (static_cast<float>(corner.x) + column) * scale;
        if (x * x + y * y > 1) continue;
        const float fade = falloff == Falloff::kNone ? 1 : 1 - std::sqrt(x * x + y * y);
        const float value = strength * (falloff == Falloff::kQuadratic ? fade * fade : fade);
        const auto whole = static_cast<float>(static_cast<int>(value));
        tile[row * kSide + column] += sign * (whole + static_cast<float>(whole < value));
      }
    }
  }
};

/// The share of cells in which two environments' maps differ.
double difference(const Environment& a, const Environment& b) {
  const VisibilityMap& first = a.snapshot()->exposure_data({})->visibility_field().map();
  const VisibilityMap& second = b.snapshot()->exposure_data({})->visibility_field().map();
  const Grid& grid = first.grid();
  int differing = 0;
  for (int row = 0; row < grid.rows; ++row) {
    for (int column = 0; column < grid.columns; ++column) {
      differing += first.at(column, row) != second.at(column, row) ? 1 : 0;
    }
  }
  return static_cast<double>(differing) / grid.size();
}

/// Times the frames in which the first `moving` observers move, until queries see it.
void run_frames(Environment& environment, const std::vector<Observer>& observers,
                std::size_t moving, int round, Samples& times) {
  for (int frame = 1; frame <= kFramesPerRound; ++frame) {
    const ObserverChanges changes = patrol(observers, moving, round * kFramesPerRound + frame);
    times.time([&] { environment.update(changes); });
  }
}

/// `renderer` beside `peer`; null is the CPU back end.
Row race(const Workload& workload, std::size_t count, const std::shared_ptr<Renderer>& renderer,
         const std::shared_ptr<Renderer>& peer, Row row) {
  const std::vector<Observer> observers = guards(*workload.level, count);
  const auto ours = workload.environment(observers, renderer);
  const auto theirs = workload.environment(observers, peer);
  for (int round = 0; round < workload.rounds; ++round) {
    run_frames(*ours, observers, count, round, row.ours);
    run_frames(*theirs, observers, count, round, row.theirs);
  }
  check(difference(*ours, *theirs) == 0, "two back ends drew different maps");
  return row;
}

using Loop = void (*)(std::size_t, const std::function<void(std::size_t)>&);

/// A loop with a thread for each item, as a server has for each call.
void on_own_threads(std::size_t count, const std::function<void(std::size_t)>& body) {
  std::vector<std::jthread> threads(count);
  for (std::size_t i = 0; i < count; ++i) threads[i] = std::jthread(body, i);
}

/// The time for a frame of 64 environments.
Row race_many(const Workload& workload, const std::shared_ptr<Renderer>& renderer, Loop loop,
              Row row) {
  const std::vector<Observer> observers = guards(*workload.level, 32);
  const auto* gl = dynamic_cast<const GlRenderer*>(renderer.get());
  for (Samples* times : {&row.ours, &row.theirs}) {
    std::vector<std::shared_ptr<Environment>> all(64);
    for (auto& one : all)
      one = workload.environment(observers, times == &row.ours ? renderer : nullptr);
    const DrawCounts before = gl != nullptr ? gl->counts() : DrawCounts();
    const int frames = 2 * workload.rounds;
    for (int frame = 1; frame <= frames; ++frame) {
      const ObserverChanges changes = patrol(observers, observers.size(), frame);
      times->time([&] { loop(all.size(), [&](std::size_t i) { all[i]->update(changes); }); });
    }
    if (gl == nullptr || times != &row.ours) continue;
    const auto each = [&, after = gl->counts()](std::size_t DrawCounts::*count) {
      return static_cast<double>(after.*count - before.*count) / frames;
    };
    row.note = fmt::format("a frame has {:.1f} submissions, sends {:.1f} MB and reads {:.1f} MB",
                           each(&DrawCounts::submissions), each(&DrawCounts::bytes_sent) / 1e6,
                           each(&DrawCounts::bytes_read) / 1e6);
  }
  return row;
}

Row move_one_of_many(const Workload& workload) {
  const std::vector<Observer> observers = guards(*workload.level, 1024);
  const auto environment = workload.environment(observers);
  Row row{.what = "tick, 1 of 1024 observers moves", .peer = "all move"};
  for (int round = 0; round < workload.rounds; ++round) {
    run_frames(*environment, observers, observers.size(), round, row.theirs);
    for (std::size_t i = 0; i < 20; ++i) {
      const ObserverChanges changes = patrol({observers[20 * round % 1000 + i]}, 1, -1);
      row.ours.time([&] { environment->update(changes); });
    }
  }
  std::vector<Observer> now;
  for (const PlacedObserver& placed : environment->snapshot()->observers())
    now.push_back(placed.observer);
  check(difference(*environment, *workload.environment(now)) == 0,
        "a map is not that of a full redraw");
  return row;
}

}  // namespace

void measure_ticks(const Workload& workload, Report& report) {
  const ThreadLimit one(1);
  for (const std::size_t count : {8, 32, 128, 512, 1024}) {
    report.rows.push_back(
        race(workload, count, nullptr, std::make_shared<ScalarRenderer>(),
             {.what = fmt::format("tick, {} observers, CPU", count), .peer = "scalar"}));
  }
  report.rows.push_back(move_one_of_many(workload));
}

void measure_gl_ticks(const Workload& workload, Report& report) {
  std::shared_ptr<Renderer> gl;
  try {
    gl = std::make_shared<GlRenderer>(gl::Devices::kAny);
  } catch (const GpuError& error) {
    report.gl_renderer = fmt::format("none: {}", error.what());
    return;
  }
  report.gl_renderer = gl->description();
  LevelSpec spec = workload.level->spec();
  spec.cell_size = spec.bounds.longer_side() / 2048;
  const Workload fine{.level = std::make_shared<const Level>(spec), .rounds = workload.rounds};
  const bool hardware = gl::Context(gl::Devices::kAny).is_hardware();

  const auto measure = [&](const std::shared_ptr<Renderer>& renderer, const std::string& name) {
    const auto row = [&](const std::string& what) {
      return Row{.what = fmt::format("{}, {}", what, name), .peer = "CPU back end"};
    };
    report.rows.push_back(race(workload, 128, renderer, nullptr, row("128 observers")));
    if (!hardware) return;  // The other rows would take minutes.
    report.rows.push_back(race(workload, 8, renderer, nullptr, row("8 observers")));
    report.rows.push_back(race(workload, 1024, renderer, nullptr, row("1024 observers")));
    report.rows.push_back(race(fine, 1024, renderer, nullptr, row("1024, 2048 map")));
    report.rows.push_back(race_many(workload, renderer, parallel_for, row("64 x 32 observers")));
  };
  measure(gl, "GL");
  if (hardware) measure(std::make_shared<AutoRenderer>(gl), "auto");
  report.rows.push_back(
      race_many(workload, gl, on_own_threads,
                {.what = "64 x 32 observers, GL, 64 threads", .peer = "CPU back end"}));
  const ThreadLimit one(1);
  measure(gl, "GL, 1 thread");
  if (hardware) measure(std::make_shared<AutoRenderer>(gl), "auto, 1 thread");
}

}  // namespace skulk::bench
