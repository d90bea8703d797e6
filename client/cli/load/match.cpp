#include "client/cli/load/match.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <mutex>
#include <optional>
#include <set>
#include <utility>

#include "client/sdk/client.hpp"
#include "client/sdk/sleep.hpp"
#include "client/session/temporary.hpp"

namespace skulk::cli::load {
namespace {

/// A match that runs this long past its scheduled end sends no more frames.
constexpr sdk::Seconds kOvertime{5};

Clock::time_point after(Clock::time_point time, sdk::Seconds wait) {
  return time + std::chrono::duration_cast<Clock::duration>(wait);
}

/// Returns the code's name, and logs the first message of each code.
std::string cause_of(grpc::StatusCode code, const std::string& message) {
  static std::mutex mutex;
  static std::set<grpc::StatusCode> logged;
  const std::scoped_lock lock(mutex);
  if (logged.insert(code).second) spdlog::warn("first {}: {}", name_of(code), message);
  return name_of(code);
}

Operation kind_of(const v1::TickRequest& frame) {
  if (!frame.has_level_changes()) return Operation::kTick;
  return frame.level_changes().switch_doors().empty() ? Operation::kObstacleTick
                                                      : Operation::kDoorTick;
}

/// The frame loop of one match.
class FrameLoop {
 public:
  FrameLoop(const Run& run, std::uint32_t number, const sdk::Environment& world,
            std::stop_token stop)
      : run_(run),
        world_(world),
        stop_(std::move(stop)),
        script_(run.level_info, run.options, number),
        start_(after(Clock::now(), sdk::Seconds(number / run.options.fps / run.options.matches))) {}

  void play() {
    const std::uint64_t frames =
        std::max(1LL, std::llround(run_.options.seconds * run_.options.fps));
    const Clock::time_point cut_off = after(due_of(frames), kOvertime);
    for (std::uint64_t next = 0; next < frames && !stop_.stop_requested(); ++next) {
      if (Clock::now() > cut_off) {
        run_.stats.failed(Operation::kTick, "NOT_SENT", frames - next);
        break;
      }
      guarded([&] { receive_until(due_of(next)); });
      if (sdk::sleep_until(due_of(next), stop_)) guarded([&] { send(next); });
    }
    guarded([&] {
      while (ticks_ && !pending_.empty()) take(ticks_->receive());
      if (ticks_) ticks_->close();
    });
    if (silent_since_) run_.stats.add_gap(Clock::now() - *silent_since_);
  }

 private:
  struct Pending {
    Operation operation;
    Clock::time_point due;
  };

  [[nodiscard]] Clock::time_point due_of(std::uint64_t frame) const {
    return after(start_, sdk::Seconds(frame / run_.options.fps));
  }

  void send(std::uint64_t number) {
    v1::TickRequest frame = script_.frame(number, !ticks_);
    if (!ticks_) ticks_ = world_.open_ticks({.stop = stop_});
    pending_.push_back({kind_of(frame), due_of(number)});
    if (!silent_since_) silent_since_ = due_of(number);
    ticks_->send(std::move(frame));
  }

  void receive_until(Clock::time_point time) {
    while (ticks_ && !pending_.empty()) {
      const std::optional<v1::TickResponse> reply = ticks_->try_receive(time - Clock::now());
      if (!reply) return;
      take(*reply);
    }
  }

  void take(const v1::TickResponse& reply) {
    const Pending frame = pending_.front();
    pending_.pop_front();
    run_.stats.answered(frame.operation, frame.due);
    for (const v1::ItemError& error : reply.errors()) {
      const auto code = static_cast<grpc::StatusCode>(error.code());
      run_.stats.failed(frame.operation, cause_of(code, error.message()));
    }
    for (const v1::Path& path : reply.paths()) {
      if (path.status() != v1::PATH_STATUS_INVALID_QUERY) continue;
      run_.stats.failed(frame.operation, cause_of(grpc::INVALID_ARGUMENT, path.error()));
    }
    const Clock::time_point now = Clock::now();
    run_.stats.add_gap(now - silent_since_.value_or(now));
    silent_since_ = pending_.empty() ? std::nullopt : std::optional(now);
    const std::uint64_t restores = world_.restores();
    run_.stats.add_restores(restores - std::exchange(restores_, restores));
  }

  /// An error ends the stream and fails its unanswered frames. The next frame opens a new stream.
  template <class Work>
  void guarded(const Work& work) {
    try {
      work();
    } catch (const sdk::Error& error) {
      for (const Pending& frame : pending_) {
        if (stop_.stop_requested()) break;
        run_.stats.failed(frame.operation, cause_of(error.code(), error.what()));
      }
      pending_.clear();
      ticks_.reset();
    }
  }

  const Run& run_;
  const sdk::Environment& world_;
  std::stop_token stop_;
  Script script_;
  Clock::time_point start_;
  std::optional<sdk::TickStream> ticks_;
  std::deque<Pending> pending_;
  /// Since when the match has waited for an answer.
  std::optional<Clock::time_point> silent_since_;
  std::uint64_t restores_ = 0;
};

/// A stop request does not cancel this call, so that the clone is known and can be deleted.
std::optional<sdk::Environment> clone_for(const Run& run, std::uint32_t number) {
  const v1::CloneEnvironmentRequest request = clone_request(run, std::to_string(number));
  try {
    const sdk::Client client(run.server, run.client);
    std::ignore = client.get_status();  // Connect first, so that connecting is not timed.
    const Clock::time_point start = Clock::now();
    sdk::Environment clone = client.clone_environment(request).environment;
    run.stats.answered(Operation::kClone, start);
    return clone;
  } catch (const sdk::Error& error) {
    run.stats.failed(Operation::kClone, cause_of(error.code(), error.what()));
    return std::nullopt;
  }
}

}  // namespace

void play_match(const Run& run, std::uint32_t number, const std::stop_token& stop) {
  const std::optional<sdk::Environment> world = clone_for(run, number);
  if (!world) return;
  FrameLoop(run, number, *world, stop).play();
  const Clock::time_point start = Clock::now();
  if (const grpc::StatusCode code = discard(*world); code != grpc::OK) {
    return run.stats.failed(Operation::kDelete, name_of(code));
  }
  run.stats.answered(Operation::kDelete, start);
}

v1::CloneEnvironmentRequest clone_request(const Run& run, const std::string& suffix) {
  v1::CloneEnvironmentRequest request;
  request.set_source_id(run.source_id);
  request.set_environment_id(run.source_id + '-' + suffix);
  *request.mutable_retention() = temporary_retention(v1::DURABILITY_EPHEMERAL);
  return request;
}

}  // namespace skulk::cli::load
