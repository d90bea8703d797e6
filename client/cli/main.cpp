#include "client/cli/arguments.hpp"
#include "client/session/failure.hpp"

int main(int argc, char** argv) {
  skulk::cli::Options options;
  return skulk::run_program("skulk", options, [&] {
    if (const auto command = skulk::cli::parse_arguments(argc, argv, options)) command(options);
  });
}
