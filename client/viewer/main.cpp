#include "client/session/failure.hpp"
#include "client/viewer/viewer.hpp"

int main(int argc, char** argv) {
  skulk::viewer::Options options;
  return skulk::run_program("skulk-view", options, [&] {
    if (!skulk::viewer::parse_arguments(argc, argv, options)) return;
    skulk::viewer::Viewer viewer(options, skulk::scenario_of(options));
    if (options.screenshot.empty()) {
      viewer.run();
    } else {
      viewer.save_screenshot();
    }
  });
}
