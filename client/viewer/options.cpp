#include "client/viewer/options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "client/levels/shapes/messages.hpp"
#include "client/session/level_flags.hpp"
#include "client/session/service_flags.hpp"

namespace skulk::viewer {
namespace {

constexpr double kLeastWindow = 200;
constexpr double kMostWindow = 8000;

Vec2 parse_window(const std::string& words) {
  const std::string text = lower_case(words);
  const std::size_t by = text.find('x');
  Vec2 size;
  if (by == std::string::npos || !parse_number(text.substr(0, by), size.x) ||
      !parse_number(text.substr(by + 1), size.y) || std::min(size.x, size.y) < kLeastWindow ||
      std::max(size.x, size.y) > kMostWindow) {
    throw CLI::ValidationError("--window", fmt::format("needs WxH, each from {} to {}, has {:?}",
                                                       kLeastWindow, kMostWindow, words));
  }
  return size;
}

void add_layer_flags(CLI::App& app, Options& options) {
  std::vector<std::string> names;
  for (const LayerName& layer : kLayerNames) {
    options.shown[names.size()] = layer.shown;
    names.emplace_back(layer.flag);
  }
  const auto add = [&](const char* flag, const std::string& help, bool shown) {
    const auto take = [&options, names, shown](const std::vector<std::string>& given) {
      for (const std::string& name : given) {
        options.shown[std::ranges::find(names, name) - names.begin()] = shown;
      }
    };
    app.add_option_function<std::vector<std::string>>(flag, take, help)
        ->transform(CLI::IsMember(names, CLI::ignore_case).description(""))
        ->delimiter(',')
        ->allow_extra_args(false)
        ->type_name("LAYERS");
  };
  add("--show", fmt::format("Layers to show, with commas between: {}", fmt::join(names, " ")),
      true);
  add("--hide", "Layers to hide, named as for --show", false);
}

void add_window_flags(CLI::App& app, Options& options) {
  const auto window = [&](const std::string& text) { options.window = parse_window(text); };
  const auto look_at = [&](const std::string& text) {
    options.look_at = levels::to_vec(parse_point("--look-at", text));
  };
  for (CLI::Option* flag : {
           app.add_option("--screenshot", options.screenshot, "Save one frame, and exit")
               ->type_name("FILE.png")
               ->check(not_empty()),
           app.add_option_function<std::string>("--window", window,
                                                "Window size (default 1360x860)")
               ->type_name("WxH"),
           app.add_option_function<std::string>("--look-at", look_at,
                                                "The place at the centre of the window")
               ->type_name("X,Y"),
           app.add_option("--zoom", options.zoom, "Points for each world unit (default: to fit)")
               ->check(between(1e-9, 1e9)),
           app.add_option("--ui-scale", options.ui_scale,
                          "Scale of text and markers (default: the desktop's)")
               ->check(between(0.5, 4)),
           app.add_flag("--y-down", options.y_down, "Draw +y downwards, as tile maps do"),
       }) {
    flag->group("The window");
  }
}

}  // namespace

bool parse_arguments(int argc, const char* const* argv, Options& options) {
  CLI::App app("Shows a scenario or a live environment, and lets you change it.", "skulk-view");
  app.set_version_flag("--version", "skulk-view " SKULK_VERSION);
  CLI::Option* live = add_world_flags(app, options);
  app.add_flag("--edit", options.edit, "Begin with editing switched on")->needs(live);
  add_layer_flags(app, options);
  app.add_option("--query", options.query, "The query to show, by id or by number from 1")
      ->type_name("ID")
      ->excludes(live);
  app.add_option("--follow", options.follow, "An agent to select and follow")->type_name("ID");
  app.add_option("--seconds", options.seconds, "Run the scenario for so long first")
      ->check(between(0, 1e6))
      ->excludes(live);
  app.add_flag("--play", options.play, "Begin with the clock running")->excludes(live);
  app.add_option("--out", options.out, "Where to save (default NAME.edited.json)")
      ->type_name("SCENARIO");
  add_window_flags(app, options);
  options.retry_for = 0.5;  // It then says so, and goes on trying.
  add_service_flags(app, options);
  return parse_flags(app, argc, argv);
}

}  // namespace skulk::viewer
