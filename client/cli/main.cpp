#include "client/cli/arguments.hpp"
#include "client/cli/output_file.hpp"
#include "client/session/failure.hpp"

int main(int argc, char** argv) {
  skulk::cli::Options options;
  return skulk::run_program("skulk", options, [&] {
    const skulk::cli::Command command = skulk::cli::parse_arguments(argc, argv, options);
    if (command == nullptr) return;
    skulk::cli::check_outputs(options);
    command(options);
  });
}
