#pragma once

#include <CLI/CLI.hpp>
#include <charconv>
#include <cstdint>
#include <string>
#include <vector>

#include "client/cli/options.hpp"
#include "client/session/flags.hpp"
#include "client/session/level_flags.hpp"

/// The flags that mean the same to several commands.
namespace skulk::cli {

using Flags = std::vector<CLI::Option*>;  ///< The flags that a function has added.

inline void all_need(CLI::Option* needed, const Flags& flags) {
  for (CLI::Option* flag : flags) flag->needs(needed);
}

/// Returns --image.
inline CLI::Option* add_picture_flags(CLI::App& app, Options& options) {
  auto* image = app.add_option("--image", options.image, "Draw a picture")->type_name("FILE.png");
  picture::Options& picture = options.picture;
  const Flags details{
      app.add_flag("--axis", picture.axis, "Also draw the medial axis"),
      app.add_flag("--graph", picture.graph, "Also draw the search graph"),
      app.add_flag("--y-down", picture.y_down, "Draw +y downwards, as tile maps do"),
      app.add_option("--size", picture.size, "Pixels along the level's longer side (default 1400)")
          ->check(CLI::Range(200, 8000))};
  all_need(image, details);
  for (CLI::Option* flag : details) flag->group("Drawing");
  return image->group("Drawing");
}

inline CLI::Option* add_queries_flag(CLI::App& app, Options& options) {
  return app
      .add_option("--queries", options.lines, "Answer JSON lines as they arrive; - for stdin")
      ->type_name("FILE");
}

/// CLI11 would read "-1" as a huge number, and "010" as 8.
inline std::uint64_t parse_seed(const std::string& text) {
  std::uint64_t seed = 0;
  const char* const last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data(), last, seed);
  if (error == std::errc() && end == last) return seed;
  throw CLI::ValidationError(
      "--seed", fmt::format("must be a whole number from 0 to 2^64 - 1, is {:?}", text));
}

inline void add_seed_flag(CLI::App& app, std::uint64_t& seed,
                          const char* help = "Random seed (default 0)") {
  const auto take = [&seed](const std::string& text) { seed = parse_seed(text); };
  app.add_option_function<std::string>("--seed", take, help)->type_name("N");
}

}  // namespace skulk::cli
