#pragma once

#include <functional>
#include <stop_token>
#include <string>

#include "client/cli/options.hpp"
#include "client/levels/file.hpp"
#include "client/session/interrupt.hpp"

namespace skulk::cli {

/// Throws BadInput if an output file is also an input, or another output.
void check_outputs(const Options& options);

/// Open one before a long run, so that a bad path fails at once. An interrupt discards the draft.
struct OutputFile {
  explicit OutputFile(const std::string& file) : draft(file) {}

  FileDraft draft;
  std::stop_callback<std::function<void()>> on_interrupt{interruption(),
                                                         [this] { draft.discard(); }};
};

}  // namespace skulk::cli
