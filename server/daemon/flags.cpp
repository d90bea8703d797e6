#include "server/daemon/flags.hpp"

#include <fmt/format.h>
#include <libpq-fe.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <string_view>
#include <vector>

#include "server/engine/core/error.hpp"
#include "server/gate/memory.hpp"

namespace skulk {
namespace {

constexpr std::size_t kMostThreads = 100'000;  ///< One for each running call or stream.
constexpr std::size_t kMostItems = 1'000'000;
constexpr std::size_t kMostMemory = std::size_t{1} << 50;
constexpr double kYearSeconds = 365 * 86'400;

/// CLI::Range lets "nan" through.
template <typename Number>
CLI::Validator between(Number least, Number most) {
  const auto check = [=](const std::string& text) {
    char* end = nullptr;
    const double value = std::strtod(text.c_str(), &end);
    if (!text.empty() && *end == '\0' && value >= least && value <= most) return std::string();
    return fmt::format("must be from {} to {}, is {:?}", least, most, text);
  };
  return {check, ""};
}

template <typename Value>
void add_choice(CLI::App& app, const std::string& flag, Value& value,
                const std::vector<std::pair<std::string, Value>>& choices,
                const std::string& help) {
  std::vector<std::string> names;
  std::string usual;
  for (const auto& [name, choice] : choices) {
    names.push_back(name);
    if (choice == value) usual = name;
  }
  const auto choose = [&value, choices](const std::string& given) {
    for (const auto& [name, choice] : choices) {
      if (name == given) value = choice;
    }
  };
  app.add_option_function<std::string>(flag, choose, help)
      ->transform(CLI::IsMember(names, CLI::ignore_case).description(""))
      ->type_name(fmt::format("{}", fmt::join(names, "|")))
      ->default_str(usual);
}

void add_path(CLI::App& app, const std::string& flag, std::filesystem::path& path,
              const std::string& type, const std::string& help) {
  // An empty path, as from an unset shell variable, must not silently turn a protection off.
  const auto take = [&path, flag](const std::string& text) {
    if (text.empty() || text.find("://") != std::string::npos) {
      throw InvalidInput(fmt::format("{}: must be a path, is {:?}", flag, text));
    }
    path = text;
  };
  app.add_option_function<std::string>(flag, take, help)->type_name(type);
}

void add_seconds(CLI::App& app, const std::string& flag, double& seconds, double least, double most,
                 const std::string& help) {
  app.add_option(flag, seconds, help)->type_name("SECONDS")->check(between(least, most));
}

void add_security(CLI::App& app, SecurityOptions& security) {
  app.option_defaults()->group("Security");
  add_path(app, "--tls-cert", security.tls_cert, "FILE", "The server's certificate chain, as PEM");
  add_path(app, "--tls-key", security.tls_key, "FILE", "The server's private key, as PEM");
  add_path(app, "--tls-client-ca", security.tls_client_ca, "FILE",
           "Require a client certificate signed by an authority in this file");
  add_path(app, "--token-file", security.token_file, "FILE",
           "Require tokens. Each line is TOKEN read|write PREFIX [LIMIT=N]...; reloaded on SIGHUP");
  app.add_flag("--insecure", security.insecure,
               "Listen beyond loopback without TLS plus tokens or client certificates");
}

void add_limits(CLI::App& app, Limits& most) {
  const auto add = [&](const char* flag, std::size_t& limit, std::size_t least, std::size_t ceiling,
                       const char* help) {
    return app.add_option(flag, limit, help)->type_name("N")->check(between(least, ceiling));
  };
  const CLI::Validator units = CLI::AsSizeValue(false).description("");
  app.option_defaults()->group("Limits");
  add("--max-message-bytes", most.message_bytes, 1024, limits::kMessageBytes,
      "Size of one request or frame")
      ->transform(units)
      ->type_name("SIZE");
  add("--max-vertices", most.vertices, 1, limits::kObstaclePoints,
      "Obstacle points in one environment");
  add("--max-map-cells", most.map_cells, 1, limits::kMapCells,
      "Visibility map cells in one environment");
  add("--max-observers", most.observers, 1, limits::kObservers, "Observers in one environment");
  add("--max-agents", most.agents, 1, limits::kAgents, "Agents and bodies in one environment");
  add("--max-batch", most.batch, 1, kMostItems,
      "Queries, probes or tactics in one list of a request");
  add("--max-environments", most.environments, 1, kMostItems, "Environments in memory");
  add("--max-checkpointed", most.checkpointed, 1, kMostItems,
      "Checkpointed environments, such as clones, in memory or in the store");
  add("--max-memory", most.memory_bytes, 0, kMostMemory,
      "Resident memory; 0: no limit. Default: 80% of the cgroup's or machine's memory")
      ->transform(units)
      ->type_name("SIZE");
  add("--max-running-calls", most.running_calls, 0, kMostThreads,
      "Calls and frames that run at once; 0: 16 for each core, and at least 64");
  add("--max-environment-calls", most.environment_calls, 0, kMostThreads,
      "Calls of one kind that run at once for one environment; 0: one for each core, and at least "
      "2");
  add("--max-queued-calls", most.queued_calls, 0, kMostThreads,
      "Calls and frames that wait to run; 0: none waits");
  add("--max-environment-queued", most.environment_queued, 0, kMostThreads,
      "Calls of one kind that wait to run for one environment");
  add("--max-streams", most.streams, 1, kMostThreads,
      "Open Tick and WatchCrowd streams, and replies being sent in parts");
}

/// --data-dir is SKULKD_DATA_DIR, and so on.
void add_variables(CLI::App& app) {
  for (CLI::Option* option : app.get_options()) {
    std::string name = option->get_lnames().front();
    if (name == "help" || name == "version") continue;
    for (char& letter : name) letter = letter == '-' ? '_' : std::toupper(letter);
    option->envname("SKULKD_" + name);
  }
}

std::filesystem::path default_data_dir() {
  const auto folder = [](const char* variable) {
    const char* const value = std::getenv(variable);
    return std::filesystem::path(value == nullptr ? "" : value);
  };
  if (folder("XDG_STATE_HOME").is_absolute()) return folder("XDG_STATE_HOME") / "skulk";
  if (folder("HOME").is_absolute()) return folder("HOME") / ".local/state/skulk";
  throw InvalidInput("--data-dir: is required, since neither XDG_STATE_HOME nor HOME is set");
}

/// libpq's own messages would quote the URL, or take a part of its password for a host or a port.
void check_store_url(const std::string& url) {
  if (!url.starts_with("postgresql://") && !url.starts_with("postgres://")) {
    throw InvalidInput("--store: must be memory, or a URL whose scheme is postgresql");
  }
  const std::size_t user_end = url.find_first_of("@/", url.find("://") + 3);
  const bool stray_at = user_end != url.npos && url.find('@', user_end + 1) != url.npos;
  PQconninfoOption* const parsed = PQconninfoParse(url.c_str(), nullptr);
  const bool parses = parsed != nullptr;
  PQconninfoFree(parsed);
  if (stray_at || !parses) {
    throw InvalidInput(
        "--store: the URL is malformed, or has a parameter that libpq does not know. In a name or "
        "a password, write % as %25, / as %2F and @ as %40");
  }
}

void choose_store(const std::string& store, StoreOptions& options) {
  if (store.empty()) {
    if (options.data_dir.empty()) options.data_dir = default_data_dir();
    return;
  }
  options.data_dir.clear();
  if (store == "memory") return;
  check_store_url(store);
  options.postgresql = store;
}

}  // namespace

std::optional<Flags> read_flags(int argc, char** argv) {
  Flags flags;
  ServerOptions& server = flags.server;
  server.limits.memory_bytes = gate::usable_bytes() / 5 * 4;
  std::string store;

  CLI::App app("Serves stealth path planning over gRPC.", "skulkd");
  app.footer(
      "A SIZE may have a unit, as in 512MB; a kB is 1024 bytes. A flag overrides its variable.\n\n"
      "Example:\n  skulkd --listen 127.0.0.1:50515 --http 127.0.0.1:50516 --max-memory 2GB");
  app.set_version_flag("--version", "skulkd " SKULK_VERSION);
  app.option_defaults()->always_capture_default();
  app.add_option("--listen", server.listen, "Address for gRPC; port 0 picks a free port")
      ->type_name("HOST:PORT");
  add_choice(app, "--backend", server.backend,
             {{"auto", Backend::kAuto},
              {"gpu", Backend::kGpu},
              {"gl", Backend::kGl},
              {"cpu", Backend::kCpu}},
             "Visibility back end; auto picks the GPU or the CPU for each draw, and gpu does too "
             "but needs a GPU");
  app.add_option("--gpu", server.gpu,
                 "The EGL device to draw on, from 0; default: the first that works")
      ->type_name("N")
      ->check(between(0, 63));
  app.add_option("--threads", server.threads,
                 "Threads for one batch or update, up to 1024; 0: all cores")
      ->type_name("N")
      ->check(between(0, 1024));
  add_seconds(app, "--drain-seconds", flags.drain_seconds, 0, 3600,
              "Time for running calls to finish after SIGTERM, up to 3600");

  app.option_defaults()->group("Storage");
  add_path(app, "--data-dir", server.store.data_dir, "DIR",
           "SQLite folder. Default: $XDG_STATE_HOME/skulk, or ~/.local/state/skulk");
  app.add_option("--store", store,
                 "A postgresql:// URL, or memory to store nothing; overrides --data-dir")
      ->type_name("URL|memory");
  add_seconds(app, "--lease-seconds", server.store.lease_seconds, 0.1, 3600,
              "How long a silent replica keeps its environments, from 0.1 to 3600");
  add_seconds(app, "--unload-seconds", server.store.unload_seconds, 0, kYearSeconds,
              "Idle time before a stored environment leaves memory; 0: never");

  add_security(app, server.security);
  add_limits(app, server.limits);

  app.option_defaults()->group("Monitoring");
  app.add_option("--http", server.http,
                 "Address for /metrics, /healthz and /readyz; port 0 picks a free port")
      ->type_name("HOST:PORT");
  add_choice(app, "--log-format", flags.log_format,
             {{"text", gate::LogFormat::kText}, {"json", gate::LogFormat::kJson}},
             "Format of the log on standard error");
  add_choice(app, "--log-level", flags.log_level,
             {{"debug", spdlog::level::debug},
              {"info", spdlog::level::info},
              {"warn", spdlog::level::warn},
              {"error", spdlog::level::err},
              {"off", spdlog::level::off}},
             "Lowest level to log; debug adds refused calls");
  add_variables(app);

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& answer) {
    app.exit(answer);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw InvalidInput(fmt::format("{} (see --help)", error.what()));
  }
  if (server.listen.empty()) throw InvalidInput("listen: must be HOST:PORT, is empty");
  choose_store(store, server.store);
  return flags;
}

std::string without_store_url(std::string message) {
  constexpr std::string_view kScheme = "postgres";
  const auto scheme = std::search(message.begin(), message.end(), kScheme.begin(), kScheme.end(),
                                  [](unsigned char a, char b) { return std::tolower(a) == b; });
  const std::size_t rest = message.find("://", scheme - message.begin());
  if (rest != std::string::npos) message.replace(rest, std::string::npos, "://...");
  return message;
}

}  // namespace skulk
