#include "server/store/membership.hpp"

#include <random>
#include <utility>

#include "server/engine/core/error.hpp"

namespace skulk::store {
namespace {

constexpr int kBeatsPerTerm = 10;
/// In terms. Allows for clocks that run at different rates.
constexpr double kGrace = 1.05;
/// In terms. Less than one, so that if any replica's lease lapses, all replicas see the outage.
constexpr double kShortestOutage = 0.75;
/// Covers another replica's attempt to connect, of up to 2 s, and then the proxy's checks of it.
constexpr std::chrono::seconds kRecoveryTime{4};

}  // namespace

Membership::Membership(Connect connect, std::chrono::duration<double> term)
    : database_(std::move(connect), 1), term_(std::chrono::duration_cast<Clock::duration>(term)) {
  join();
  heartbeat_.emplace("renew this replica's lease", term / kBeatsPerTerm, [this] {
    try {
      renew();
      remove_dead_replicas();
    } catch (const Error&) {
      // If the store was down, the other replicas could not send heartbeats either.
      others_.clear();
      throw;
    }
  });
}

void Membership::leave() {
  if (!heartbeat_) return;
  heartbeat_.reset();
  lease_->until = Clock::time_point::min();
  try {
    database_.run("DELETE FROM skulk_replicas WHERE id = $1", {lease_->replica});
  } catch (const Error& error) {
    spdlog::warn("the other replicas will wait for this one's lease to end: {:?}", error.what());
  }
}

LeasePtr Membership::lease() const {
  const std::scoped_lock lock(mutex_);
  return lease_;
}

void Membership::join() {
  std::random_device random;
  auto lease = std::make_shared<Lease>();
  lease->replica = std::uniform_int_distribution<std::int64_t>(1)(random);
  lease->until = Clock::now() + term_;
  database_.run("INSERT INTO skulk_replicas VALUES ($1, 0)", {lease->replica});
  last_answer_ = Clock::now();
  spdlog::info("joined the store as replica {}", lease->replica);
  const std::scoped_lock lock(mutex_);
  lease_ = std::move(lease);
}

void Membership::renew() {
  const Clock::time_point sent = Clock::now();
  bool alive = false;
  database_.transact(Transaction::kAsyncWrite, [&](Database& database) {
    alive = database.changes("UPDATE skulk_replicas SET beat = beat + 1 WHERE id = $1 RETURNING id",
                             {lease_->replica});
  });
  note_answer();  // First, so that no call sees the lease hold again before it is recovering.
  lease_->until = alive ? sent + term_ : Clock::time_point::min();
  if (alive) return;
  spdlog::warn("replica {} was taken for dead, and has lost its environments", lease_->replica);
  join();
}

void Membership::remove_dead_replicas() {
  const Rows rows =
      database_.run("SELECT id, beat FROM skulk_replicas WHERE id <> $1", {lease_->replica});
  note_answer();
  const Clock::time_point now = Clock::now();
  std::map<std::int64_t, Sighting> seen;
  for (const Row& row : rows) {
    const std::int64_t replica = row[0].number;
    const auto known = others_.find(replica);
    const bool stands = known != others_.end() && known->second.beat == row[1].number;
    const Sighting& sighting = seen[replica] = {row[1].number, stands ? known->second.since : now};
    if (now - sighting.since <= term_ * kGrace || lease_->recovering()) continue;
    // Never wait for a row that a frozen replica has locked, or this replica's lease would lapse.
    const Rows buried = database_.run(R"(
      DELETE FROM skulk_replicas WHERE id IN (
        SELECT id FROM skulk_replicas WHERE id = $1 AND beat = $2 FOR UPDATE SKIP LOCKED)
      RETURNING id)",
                                      {replica, sighting.beat});
    if (!buried.empty()) spdlog::warn("replica {} is silent; its environments are free", replica);
  }
  others_ = std::move(seen);
}

void Membership::note_answer() {
  const Clock::time_point now = Clock::now();
  if (now - std::exchange(last_answer_, now) < term_ * kShortestOutage) return;
  lease_->recovering_until = now + kRecoveryTime;
  others_.clear();  // A store that hangs gives no error, and takes no heartbeats either.
}

}  // namespace skulk::store
