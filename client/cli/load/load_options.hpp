#pragma once

#include <cstdint>

namespace skulk::cli::load {

/// A client that misbehaves beside the matches.
enum class Neighbour {
  kNone,
  kSteps,    ///< Steps a large crowd from many threads, without waiting.
  kQueries,  ///< Keeps many slow timed queries in flight.
  kFrames,   ///< Sends frames of slow timed queries on several streams.
  kCrowds,   ///< Has the server step several slow crowds.
  kReplies,  ///< Asks for huge replies.
  kProbes,   ///< Sends batches of probes with huge answers.
  kSignals,  ///< Takes long steps of trees that raise many signals.
  kFields,   ///< Has the server step many large fields and probability maps.
  kFlock,    ///< Has the server step a huge flock.
};

struct Options {
  std::uint32_t matches = 8;
  double fps = 30;
  double seconds = 10;        ///< The length of each match.
  std::uint32_t guards = 8;   ///< Moving guards in each match.
  std::uint32_t agents = 0;   ///< In the crowd that each frame steps.
  std::uint32_t queries = 2;  ///< In each frame.
  double change_seconds = 2;  ///< Between changes to a match's level. 0: none.
  std::uint64_t seed = 0;
  Neighbour neighbour = Neighbour::kNone;
};

}  // namespace skulk::cli::load
