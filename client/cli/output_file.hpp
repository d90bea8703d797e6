#pragma once

#include <functional>
#include <stop_token>
#include <string>

#include "client/cli/options.hpp"
#include "client/levels/file.hpp"
#include "client/session/interrupt.hpp"

namespace skulk::cli {

/// Throws BadInput if a file to write is also one to read, or another to write.
void check_outputs(const Options& options);

/// It is begun before a long run, so that a bad path shows at once, and an interrupt discards it.
struct OutputFile {
  explicit OutputFile(const std::string& file) : draft(file) {}

  FileDraft draft;
  std::stop_callback<std::function<void()>> on_interrupt{interruption(),
                                                         [this] { draft.discard(); }};
};

}  // namespace skulk::cli
