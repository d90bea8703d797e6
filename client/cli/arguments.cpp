#include "client/cli/arguments.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <string>

#include "client/cli/agent_flags.hpp"
#include "client/cli/analyze/analyze_flags.hpp"
#include "client/cli/crowd/crowd_flags.hpp"
#include "client/cli/examples.hpp"
#include "client/cli/server_flags.hpp"
#include "client/cli/tactic_flags.hpp"
#include "client/session/flags.hpp"
#include "client/session/level_flags.hpp"
#include "client/session/service_flags.hpp"

namespace skulk::cli {
namespace {

class Parser {
 public:
  explicit Parser(Options& options) : options_(options) {
    app_.fallthrough()->require_subcommand(0, 1);
    app_.set_version_flag("--version", "skulk " SKULK_VERSION);
    add_service_flags(app_, options_);
    app_.add_flag("--json", options_.json, "Print JSON, not a table");
    add_plan();
    add_probe();
    add_tactics();
    add_visibility();
    add_simulate();
    add_analyze();
    add_import();
    add_env();
    add_observers();
    add_doors();
    add_crowd();
    add_command(app_, "status", "Describe the server, and fail unless it is ready", show_status,
                examples::kStatus);
    add_load_flags(add_command(app_, "load", "Drive a server as many game servers would", run_load,
                               examples::kLoad),
                   options_);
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
  static std::string footer(const std::string& examples) {
    return "Examples:\n" + examples +
           "\nskulk --help has the flags of every command, such as --server and --json.";
  }

  CLI::App& add_command(CLI::App& parent, const std::string& name, const std::string& help,
                        Command command, const std::string& examples) {
    examples_ += examples;
    CLI::App& app = *parent.add_subcommand(name, help)->footer(footer(examples));
    return *app.callback([this, command] { command_ = command; });
  }

  CLI::Option* add_environment_flag(CLI::App& app) {
    return app.add_option("--env", options_.environment_id, "An environment on the server")
        ->type_name("ID");
  }

  CLI::Option* add_time_flag(CLI::App& app, const std::string& flag, const std::string& help) {
    return app.add_option(flag, options_.time, help)->type_name("T")->check(between(-1e9, 1e9));
  }

  /// The flags of a command that looks at a scenario or an environment.
  void add_world_flags(CLI::App& app) {
    auto* environment = add_environment_flag(app)->excludes(add_level_file(app, options_));
    add_time_flag(app, "--time", "The seconds on the scenario's clock (default 0)")
        ->excludes(environment);
  }

  /// The same for one that can draw it.
  void add_scene_flags(CLI::App& app) {
    add_world_flags(app);
    add_picture_flags(app);
  }

  /// Returns --image.
  CLI::Option* add_picture_flags(CLI::App& app) {
    auto* image =
        app.add_option("--image", options_.image, "Draw a picture")->type_name("FILE.png");
    picture::Options& picture = options_.picture;
    app.add_flag("--axis", picture.axis, "Also draw the medial axis")->needs(image);
    app.add_flag("--graph", picture.graph, "Also draw the search graph")->needs(image);
    app.add_flag("--y-down", picture.y_down, "Draw +y downwards, as tile maps do")->needs(image);
    app.add_option("--size", picture.size, "Pixels along the level's longer side (default 1400)")
        ->check(CLI::Range(200, 8000))
        ->needs(image);
    return image;
  }

  void add_plan() {
    CLI::App& app = add_command(app_, "plan", "Find stealthy paths", plan,
                                std::string(examples::kPlan) + examples::kAgent);
    add_scene_flags(app);
    using Query = v1::PathQuery;
    MessageFlags query(app, options_.query);
    auto* from = query.point("--from", "Ask one query, from here", &Query::mutable_start);
    from->needs(query.point("--to", "Its goal", &Query::mutable_goal)->needs(from));
    query.number("--radius", "The agent's radius (default 0)", &Query::set_radius)->needs(from);
    query.number("--weight", "Its stealth_weight (default 10)", &Query::set_stealth_weight)
        ->needs(from);
    query.number("--snap", "Its snap_distance (default 2 * radius)", &Query::set_snap_distance)
        ->needs(from);
    query.number("--clearance", "Its preferred_clearance", &Query::set_preferred_clearance)
        ->needs(from);
    query.flag("--partial", "Go as near to the goal as can be", &Query::set_allow_partial)
        ->needs(from);
    query
        .each(
            "--or", "Another goal that does as well",
            [](Query& to, const auto& text) { *to.add_other_goals() = parse_point("--or", text); })
        ->type_name("X,Y")
        ->needs(from);
    auto* speed =
        query.number("--speed", "Its top speed, for a timed path that may wait", &Query::set_speed)
            ->needs(from);
    query.number("--depart-time", "When it sets out (default now)", &Query::set_depart_time)
        ->needs(speed);
    query.number("--latest-arrival", "When it must be there", &Query::set_latest_arrival)
        ->needs(speed);
    for (CLI::Option* flag : add_agent_flags(query)) flag->needs(from);
    app.add_option("--queries", options_.lines, "Answer JSON lines as they arrive; - for stdin")
        ->type_name("FILE")
        ->excludes(from);
  }

  void add_probe() {
    CLI::App& app = add_command(app_, "probe", "Ask about clearance, rays, sight and reach", probe,
                                examples::kProbe);
    add_world_flags(app);
    app.add_option("--probes", options_.lines, "Answer JSON lines as they arrive; - for stdin")
        ->type_name("FILE");
    MessageFlags flags(app, options_.probe);
    add_question_flags(flags);
    flags.number("--radius", "The agent's radius (default 0)", &v1::Probe::set_radius);
    add_agent_flags(flags);
  }

  void add_tactics() {
    CLI::App& app =
        add_command(app_, "tactics", "Find where to hide, flee or watch, or other routes", advise,
                    examples::kTactics);
    add_scene_flags(app);
    CLI::Option* from = add_tactic_flags(app, options_.tactic);
    app.add_option("--queries", options_.lines, "Answer JSON lines as they arrive; - for stdin")
        ->type_name("FILE")
        ->excludes(from);
  }

  void add_visibility() {
    CLI::App& app = add_command(app_, "visibility", "Say how well points, or a level, are seen",
                                visibility, examples::kVisibility);
    add_scene_flags(app);
    const auto take = [this](const std::vector<std::string>& texts) {
      for (const std::string& text : texts) options_.points.push_back(parse_point("--at", text));
    };
    app.add_option_function<std::vector<std::string>>("--at", take, "A point; may be repeated")
        ->type_name("X,Y")
        ->allow_extra_args(false);
    MessageFlags agent(app, options_.query);
    add_outlook_flags(agent);
    add_layer_flag(agent)->needs("--image");
  }

  void add_simulate() {
    CLI::App& app = add_command(app_, "simulate", "Move a scenario's agents, at 30 steps a second",
                                simulate, examples::kSimulate);
    add_level_file(app, options_)->required();
    add_simulation_flags(app, options_, add_picture_flags(app));
  }

  void add_analyze() {
    CLI::App& app = add_command(app_, "analyze", "Try many times to get past a scenario's guards",
                                analyze, examples::kAnalyze);
    add_level_file(app, options_)->required();
    add_analysis_flags(app, options_.analysis);
    add_picture_flags(app);
  }

  void add_import() {
    CLI::App& app = add_command(app_, "import", "Convert a level to a scenario", import_file,
                                examples::kImport);
    add_level_file(app, options_)->required();
    app.add_option("--out", options_.out, "The scenario to write")->type_name("FILE");
    add_picture_flags(app);
  }

  void add_env() {
    const std::size_t first_example = examples_.size();
    CLI::App& env = *app_.add_subcommand("env", "Manage a server's environments");
    CLI::App& create = add_command(env, "create", "Load a scenario's level, observers and crowd",
                                   create_environment, examples::kEnvCreate);
    add_level_file(create, options_)->required();
    create.add_option("--id", options_.environment_id, "Use this id, not the scenario's");
    add_retention_flags(create, options_.retention, v1::DURABILITY_EPHEMERAL);
    CLI::App& clone = add_command(env, "clone", "Copy an environment under a new id",
                                  clone_environment, examples::kEnvClone);
    clone.add_option("SOURCE", options_.source_id, "The id of the one to copy")->required();
    clone.add_option("ID", options_.environment_id, "The id of the copy")->required();
    add_retention_flags(clone, options_.retention, v1::DURABILITY_DURABLE);
    add_command(env, "list", "Describe every environment", list_environments, examples::kEnvList);
    CLI::App& get =
        add_command(env, "get", "Describe one environment", get_environment, examples::kEnvGet);
    get.add_option("ID", options_.environment_id, "Its id")->required();
    get.add_option("--out", options_.out, "Also save it as a scenario")->type_name("SCENARIO");
    CLI::App& change = add_command(env, "change", "Change obstacles, doors, links and zones",
                                   change_level, examples::kEnvChange);
    change.add_option("ID", options_.environment_id, "Its id")->required();
    change.add_option("CHANGES", options_.changes, "LevelChanges in JSON; - for stdin")->required();
    add_expectation_flag(change, options_);
    CLI::App& clock = add_command(env, "clock", "Show or set an environment's clock",
                                  show_or_set_clock, examples::kEnvClock);
    clock.add_option("ID", options_.environment_id, "Its id")->required();
    auto* set = add_time_flag(clock, "--set", "Set it to so many seconds");
    clock.add_option("--advance", options_.advance, "Add so many seconds; no agent moves")
        ->type_name("S")
        ->check(between(-1e9, 1e9))
        ->excludes(set);
    add_command(env, "delete", "Forget an environment", delete_environment, examples::kEnvDelete)
        .add_option("ID", options_.environment_id, "Its id")
        ->required();
    env.footer(footer(examples_.substr(first_example)));
  }

  void add_observers() {
    const std::size_t first_example = examples_.size();
    CLI::App& observers = *app_.add_subcommand("observers", "Manage an environment's observers");
    add_environment_flag(observers)->required();
    add_command(observers, "list", "List the observers of --env ID", list_observers,
                examples::kObserversList);
    add_observer_flags(add_command(observers, "set", "Add or replace observers in --env ID",
                                   set_observers, examples::kObserversSet));
    CLI::App& remove = add_command(observers, "remove", "Remove observers from --env ID",
                                   remove_observers, examples::kObserversRemove);
    remove.add_flag("--all", options_.clear_observers, "Remove every observer")
        ->excludes(remove.add_option("NAME", options_.observer_ids, "The observers' ids"));
    add_command(observers, "confirm", "Say that the observers of --env ID are right, after a crash",
                confirm_observers, examples::kObserversConfirm);
    observers.footer(footer(examples_.substr(first_example)));
  }

  void add_doors() {
    const std::size_t first_example = examples_.size();
    CLI::App& doors = *app_.add_subcommand("doors", "Open, shut and lock an environment's doors");
    add_environment_flag(doors)->required();
    add_command(doors, "list", "List the doors of --env ID", list_doors, examples::kDoorsList);
    const auto add_switch = [&](const char* name, const char* help, v1::DoorState state,
                                const char* example) {
      CLI::App& app = add_command(doors, name, help, switch_doors, example);
      app.preparse_callback([this, state](std::size_t) { options_.door_state = state; });
      app.add_option("NAME", options_.door_ids, "The doors' ids")->required();
      add_expectation_flag(app, options_);
    };
    add_switch("open", "Let everyone through", v1::DOOR_STATE_OPEN, examples::kDoorsOpen);
    add_switch("shut", "Let no one through", v1::DOOR_STATE_SHUT, examples::kDoorsShut);
    add_switch("lock", "Let only key holders through", v1::DOOR_STATE_LOCKED, examples::kDoorsLock);
    doors.require_subcommand(0, 1)->footer(footer(examples_.substr(first_example)));
  }

  void add_crowd() {
    const std::size_t first_example = examples_.size();
    CrowdOptions& crowd = options_.crowd;
    CLI::App& group = *app_.add_subcommand("crowd", "Manage and step an environment's crowd");
    add_environment_flag(group)->required();
    CLI::App& set = add_command(group, "set", "Replace the crowd of --env ID by a scenario's",
                                set_crowd, examples::kCrowdSet);
    add_level_file(set, options_)->required();
    add_seed_flag(set, crowd.seed);
    set.add_option("--rate", crowd.rate, "The server steps it so often a second")
        ->type_name("HZ")
        ->check(between(1, 240));
    add_command(group, "get", "Print the crowd of --env ID, for restore", get_crowd,
                examples::kCrowdGet)
        .add_option("--out", options_.out, "Save it instead")
        ->type_name("FILE");
    add_command(group, "restore", "Bring back what get gave, or apply other changes", restore_crowd,
                examples::kCrowdRestore)
        .add_option("CHANGES", options_.changes, "CrowdChanges in JSON; - for stdin")
        ->required();
    add_command(group, "step", "Move the agents of --env ID on", step_crowd, examples::kCrowdStep)
        .add_option("--seconds", crowd.seconds, "By so long (default 1/30); 0 only reads")
        ->check(between(0, 10));
    add_command(group, "watch", "Print each state of --env ID as a line of JSON", watch_crowd,
                examples::kCrowdWatch)
        .add_option("--count", crowd.count, "Stop after so many lines")
        ->check(between(1, 1e18));
    add_removal_flags(add_command(group, "remove", "Remove parts of the crowd of --env ID",
                                  remove_members, examples::kCrowdRemove),
                      crowd);
    CLI::App& field = add_command(group, "field", "Draw a field of --env ID, with the crowd",
                                  draw_crowd, examples::kCrowdField);
    field.add_option("ID", options_.picture.field, "The field's id")
        ->required()
        ->check(not_empty());
    add_picture_flags(field)->required();
    add_command(group, "minds", "Say who is aware of whom in --env ID, and what trees do",
                show_minds, examples::kCrowdMinds)
        .add_option("NAME", crowd.member_ids, "The ids of agents, bodies and watching observers");
    CLI::App& probability = add_command(group, "probability",
                                        "Draw where a team of --env ID thinks that its enemies are",
                                        draw_crowd, examples::kCrowdProbability);
    add_probability_flags(probability, "TEAM", "The team's id", options_.picture)->required();
    add_picture_flags(probability)->required();
    group.require_subcommand(0, 1)->footer(footer(examples_.substr(first_example)));
  }

  void add_observer_flags(CLI::App& app) {
    using Observer = v1::Observer;
    MessageFlags observer(app, options_.observer);
    auto* name =
        observer.add<std::string>("NAME", "The id of one observer",
                                  [](Observer& to, const std::string& id) { to.set_id(id); });
    name->needs(observer.point("--at", "Its eye", &Observer::mutable_position)->needs(name));
    observer.number("--heading", "Degrees from +x towards +y", &Observer::set_heading_degrees)
        ->needs(name);
    observer.number("--fov", "Degrees of view (default 360)", &Observer::set_fov_degrees)
        ->needs(name);
    observer.number("--range", "How far it sees (default no limit)", &Observer::set_range)
        ->needs(name);
    observer.number("--intensity", "How well it sees (default 1)", &Observer::set_intensity)
        ->needs(name);
    one_of<v1::Falloff>(
        observer.add<v1::Falloff>("--falloff", "How its sight fades", &Observer::set_falloff),
        {{"none", v1::FALLOFF_NONE},
         {"linear", v1::FALLOFF_LINEAR},
         {"quadratic", v1::FALLOFF_QUADRATIC}})
        ->needs(name);
    observer
        .add<std::string>("--team", "Its team",
                          [](Observer& to, const std::string& team) { to.set_team(team); })
        ->needs(name);
    observer
        .point("--velocity", "What timed queries expect of it, in units a second",
               &Observer::mutable_velocity)
        ->needs(name);
    observer.number("--horizon", "For so many seconds (default 3)", &Observer::set_horizon_seconds)
        ->needs(name);
    observer
        .number("--widening", "Degrees a second that its view gains until then (default 20)",
                &Observer::set_widening_degrees_per_second)
        ->needs(name);
    app.add_option("--file", options_.lines, "Observers as JSON lines; - for stdin")
        ->type_name("FILE");
    app.add_flag("--replace", options_.clear_observers, "Remove all the others");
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
