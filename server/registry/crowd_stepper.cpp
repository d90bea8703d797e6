#include "server/registry/crowd_stepper.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "server/registry/observer_writer.hpp"
#include "server/store/periodic_task.hpp"

namespace skulk::service {

CrowdStepper::CrowdStepper(Quota& quota, gate::Metrics& metrics)
    : quota_(quota),
      metrics_(metrics),
      pacer_(std::max(8U, 2 * std::thread::hardware_concurrency()),
             std::max(2U, std::thread::hardware_concurrency())) {}

SnapshotPtr CrowdStepper::step(LoadedEnvironment& loaded, double seconds,
                               const CancelCheck& cancelled, const std::function<void()>& begun) {
  if (const double rate = loaded.crowd().crowd_system().settings().steps_per_second; rate > 0) {
    throw InvalidInput(
        "seconds",
        fmt::format("must be 0 while the server steps this crowd (steps_per_second is {}), is {}",
                    rate, seconds));
  }
  return step_and_count(loaded, seconds, cancelled, begun);
}

void CrowdStepper::keep_stepping(const LoadedPtr& loaded) {
  LiveCrowd& crowd = loaded->crowd();
  const double rate = crowd.crowd_system().settings().steps_per_second;
  if (rate == 0) return;
  const std::chrono::duration<double> length(1 / rate);
  store::Attempts attempts(fmt::format("step the crowd of {:?}", loaded->id()));

  auto beat = [this, &crowd, length, attempts, owner = std::weak_ptr(loaded),
               pace = crowd.pace_version()](std::size_t dropped) mutable {
    const LoadedPtr alive = owner.lock();  // Keeps `crowd` alive.
    const auto wanted = [&] { return alive && alive->open() && crowd.pace_version() == pace; };
    if (wanted()) {
      attempts.make([&] {
        try {
          const LiveCrowd::Lock lock = crowd.lock({});
          if (!wanted() || !alive->lease()->holds()) return;
          metrics_.count_dropped_steps(dropped);
          step_and_count(*alive, length.count(), {}, {});
        } catch (const Unavailable&) {
          if (alive->open()) throw;  // A deletion in mid-step is no failure.
        }
      });
    }
    // A closed environment opens again if the store refuses its deletion.
    return alive && crowd.pace_version() == pace;
  };
  pacer_.repeat(std::chrono::round<Pacer::Clock::duration>(length), std::move(beat));
}

SnapshotPtr CrowdStepper::step_and_count(LoadedEnvironment& loaded, double seconds,
                                         const CancelCheck& cancelled,
                                         const std::function<void()>& begun) {
  const Quota::Reservation reservation =
      quota_.admit_step(loaded.crowd().crowd_system(), *loaded.snapshot(), seconds);
  const Pacer::Clock::time_point start = Pacer::Clock::now();
  SnapshotPtr after =
      loaded.crowd().step(seconds, observer_writer(loaded, quota_, cancelled), begun, cancelled);
  metrics_.count_step(std::chrono::duration<double>(Pacer::Clock::now() - start).count());
  return after;
}

}  // namespace skulk::service
