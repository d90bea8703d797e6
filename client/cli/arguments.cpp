#include "client/cli/arguments.hpp"

#include <CLI/CLI.hpp>
#include <span>
#include <string>

#include "client/cli/command_table.hpp"
#include "client/session/service_flags.hpp"

namespace skulk::cli {
namespace {

std::string footer_with(const std::string& examples) {
  return "Examples:\n" + examples +
         "\nskulk --help has the flags that every command takes, such as --server and --json.";
}

class Parser {
 public:
  explicit Parser(Options& options) : options_(options) {
    app_.fallthrough()->require_subcommand(0, 1);
    app_.set_version_flag("--version", "skulk " SKULK_VERSION);
    add_service_flags(app_, options_);
    app_.add_flag("--json", options_.json, "Print JSON, not a table");
    add_commands(app_, kScenarioCommands);
    add_group("env", "Manage a server's environments", kEnvCommands);
    add_environment_group("doors", "Open, shut and lock an environment's doors", kDoorsCommands);
    add_environment_group("observers", "Manage an environment's observers", kObserversCommands);
    add_environment_group("crowd", "Manage and step an environment's crowd", kCrowdCommands);
    add_commands(app_, kServerCommands);
    app_.footer("Examples (env, --env, status and load need --server or SKULK_SERVER):\n" +
                examples_ +
                "\nExit status: 0 if every query got an answer, 2 for bad input or usage, else 1.");
  }

  Command parse(int argc, const char* const* argv) {
    if (!parse_flags(app_, argc, argv)) return nullptr;
    if (command_ == nullptr) throw BadInput("a command is required (see --help)");
    return command_;
  }

 private:
  using Entries = std::span<const CommandEntry>;

  void add_commands(CLI::App& parent, Entries entries) {
    for (const CommandEntry& entry : entries) {
      CLI::App& app = *parent.add_subcommand(entry.name, entry.help);
      app.footer(footer_with(entry.examples))->callback([this, &entry] { command_ = entry.run; });
      if (entry.add_flags != nullptr) entry.add_flags(app, options_);
      examples_ += entry.examples;
    }
  }

  CLI::App& add_group(const char* name, const char* help, Entries entries) {
    const std::size_t first_example = examples_.size();
    CLI::App& group = *app_.add_subcommand(name, help);
    add_commands(group, entries);
    return *group.footer(footer_with(examples_.substr(first_example)));
  }

  void add_environment_group(const char* name, const char* help, Entries entries) {
    add_environment_flag(add_group(name, help, entries), options_)->required();
  }

  CLI::App app_{"Skulk plans paths that stay out of sight.", "skulk"};
  Options& options_;
  Command command_ = nullptr;
  std::string examples_;
};

}  // namespace

Command parse_arguments(int argc, const char* const* argv, Options& options) {
  return Parser(options).parse(argc, argv);
}

}  // namespace skulk::cli
