#pragma once

#include <cstddef>
#include <memory>
#include <optional>

#include "client/sdk/error.hpp"
#include "client/sdk/options.hpp"
#include "skulk/v1/tick.pb.h"

namespace skulk::sdk {

class LiveState;

/// A stream of a game's frames, with one reply to each, in order. Move-only, and for one thread at
/// a time.
///
/// If the call breaks, the stream opens another and resends its unanswered frames and deferrable
/// queries. No frame acts twice, and no event of the epoch is lost or repeated. Recovery runs only
/// while the caller is inside one of the stream's methods.
///
/// An invalid item is reported in its frame's reply. An Error, including a timeout, ends the
/// stream. Once the replies that had arrived are taken, every method throws that Error again.
class TickStream {
 public:
  /// How many unread replies are buffered. Beyond that the server waits, and finally send() too.
  static constexpr std::size_t kMaxUnreadReplies = 64;

  /// How many frames may be unanswered before send() waits. Well below the number of request ids
  /// that a server remembers.
  static constexpr std::size_t kMaxUnansweredFrames = 512;

  TickStream(TickStream&&) noexcept;
  TickStream& operator=(TickStream&&) noexcept;

  /// Cancels the stream. A frame without a reply may or may not have been applied.
  ~TickStream();

  /// Sends a frame, with its `environment_id`, `epoch` and `request_id` filled in. Waits if the
  /// previous frame has not been sent yet. While the server is away, frames queue up instead.
  void send(v1::TickRequest request);

  /// Waits for the oldest reply that has not been taken.
  [[nodiscard]] v1::TickResponse receive();

  /// Like receive(), but returns nullopt if no reply comes within `wait`. The stream stays open.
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
