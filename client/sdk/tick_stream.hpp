#pragma once

#include <cstddef>
#include <memory>
#include <optional>

#include "client/sdk/error.hpp"
#include "client/sdk/options.hpp"
#include "skulk/v1/tick.pb.h"

namespace skulk::sdk {

class LiveState;

/// A game's frames, one reply to each and in their order. Move-only, for one thread at a time.
///
/// When its call breaks it opens another, and sends its unanswered frames and deferrable queries
/// again; none acts twice, and no event of the epoch is lost or doubled. That goes on while the
/// caller is in one of its methods.
///
/// A bad item is reported in its frame's reply. An Error, a timeout included, ends the stream:
/// once the replies that had arrived are taken, every call throws it again.
class TickStream {
 public:
  /// How many replies are kept for the caller. Past that the server waits, and in the end send().
  static constexpr std::size_t kMaxUnreadReplies = 64;

  /// How many frames may lack a reply before send() waits. It is well within the request ids that a
  /// server remembers.
  static constexpr std::size_t kMaxUnansweredFrames = 512;

  TickStream(TickStream&&) noexcept;
  TickStream& operator=(TickStream&&) noexcept;

  /// Cancels the stream. A frame without a reply may or may not have been applied.
  ~TickStream();

  /// Sends a frame, with its `environment_id`, `epoch` and `request_id` filled in. It waits if the
  /// frame before has not left yet, but not for a server that is away: frames then queue up.
  void send(v1::TickRequest request);

  /// Waits for the oldest reply that has not been taken.
  [[nodiscard]] v1::TickResponse receive();

  /// The same, but nullopt if there is none within `wait`, which does not end the stream.
  [[nodiscard]] std::optional<v1::TickResponse> try_receive(Seconds wait = Seconds::zero());

  /// send(), then receive().
  [[nodiscard]] v1::TickResponse tick(v1::TickRequest request);

  /// Waits until every frame has been applied, and ends the stream. Unread replies are dropped.
  void close();

 private:
  friend class Environment;
  class Frames;

  TickStream(std::shared_ptr<LiveState> state, const CallOptions& options);

  std::unique_ptr<Frames> frames_;
};

}  // namespace skulk::sdk
