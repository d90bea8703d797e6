#pragma once

#include <CLI/CLI.hpp>

#include "client/cli/flags/common_flags.hpp"

namespace skulk::cli {

inline void add_import_flags(CLI::App& app, Options& options) {
  add_level_file(app, options, "LEVEL")->required();
  app.add_option("--out", options.out, "The scenario to write")->type_name("SCENARIO");
  add_picture_flags(app, options);
}

}  // namespace skulk::cli
