#include "server/service/crowd_stepper.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "server/service/carry_eyes.hpp"
#include "server/store/chore.hpp"

namespace skulk::service {

// More threads than cores, so that crowds with long steps leave some for the others.
CrowdStepper::CrowdStepper(const Quota& quota, gate::Metrics& metrics)
    : quota_(quota),
      metrics_(metrics),
      pacer_(std::max(8U, 2 * std::thread::hardware_concurrency())) {}

SnapshotPtr CrowdStepper::step(Resident& resident, LiveCrowd& crowd, double seconds,
                               const CancelCheck& cancelled) {
  if (const double rate = crowd.population().settings().steps_per_second; rate > 0) {
    throw InvalidInput(fmt::format(
        "seconds: must be 0 while the server steps this crowd (steps_per_second is {}), is {}",
        rate, seconds));
  }
  return step_and_count(resident, crowd, seconds, cancelled);
}

void CrowdStepper::keep_stepping(const ResidentPtr& resident, LiveCrowd& crowd) {
  const double rate = crowd.population().settings().steps_per_second;
  if (rate == 0) return;
  const std::chrono::duration<double> length(1 / rate);
  store::Attempts attempts(fmt::format("step the crowd of {:?}", resident->id()));

  auto beat = [this, &crowd, length, attempts, owner = std::weak_ptr(resident),
               pace = crowd.pace_version()](std::size_t dropped) mutable {
    const ResidentPtr alive = owner.lock();  // It keeps `crowd`.
    const auto wanted = [&] { return alive && alive->open() && crowd.pace_version() == pace; };
    if (wanted()) {
      attempts.make([&] {
        const LiveCrowd::Lock lock = crowd.lock({});
        if (!wanted() || !alive->lease()->holds()) return;
        metrics_.count_dropped_steps(dropped);
        carry_eyes(*alive, crowd, quota_, {});
        step_and_count(*alive, crowd, length.count(), {});
        carry_eyes(*alive, crowd, quota_, {});
      });
    }
    // A closed resident opens again if the store refuses its deletion.
    return alive && crowd.pace_version() == pace;
  };
  pacer_.repeat(std::chrono::round<Pacer::Clock::duration>(length), std::move(beat));
}

SnapshotPtr CrowdStepper::step_and_count(Resident& resident, LiveCrowd& crowd, double seconds,
                                         const CancelCheck& cancelled) {
  const Pacer::Clock::time_point start = Pacer::Clock::now();
  const SnapshotPtr before = resident.snapshot();
  SnapshotPtr after = before;
  crowd.step(before, seconds, [&] {
    after = resident.advance(seconds, cancelled);
    return after->revision().time;
  });
  metrics_.count_step(std::chrono::duration<double>(Pacer::Clock::now() - start).count());
  return after;
}

}  // namespace skulk::service
