#include <fmt/core.h>

#include "client/cli/commands.hpp"
#include "client/cli/json_lines.hpp"
#include "client/cli/output.hpp"
#include "client/cli/table.hpp"
#include "client/levels/bad_input.hpp"
#include "client/session/connect.hpp"

namespace skulk::cli {
namespace {

std::string patrol_of(const v1::Observer& observer) {
  if (!observer.has_patrol()) return "";
  return counted(observer.patrol().keyframes_size(), "keyframe") +
         (observer.patrol().loop() ? ", loops" : "");
}

void update(const v1::ObserverChanges& changes, const std::string& what, const Options& options) {
  print_change(connect(options).open_environment(options.environment_id).update_observers(changes),
               what, options);
}

}  // namespace

void list_observers(const Options& options) {
  const v1::ListObserversResponse response =
      connect(options).environment(options.environment_id, 0).list_observers();
  warn_of(response.revision(), options.environment_id);
  warn_of(response.moved_eyes());
  if (options.json) return print_json(response);

  Table table({"ID", "POSITION", ">HEADING", ">FOV", ">RANGE", ">INTENSITY", "FALLOFF", "TEAM?",
               "PATROL?", "VELOCITY?"});
  const auto number = [](double value) { return fmt::format("{:g}", value); };
  for (const v1::Observer& observer : response.observers()) {
    table.add({observer.id(), to_text(observer.position()), number(observer.heading_degrees()),
               number(observer.has_fov_degrees() ? observer.fov_degrees() : 360),
               observer.has_range() ? number(observer.range()) : "no limit",
               number(observer.has_intensity() ? observer.intensity() : 1),
               in_words(v1::Falloff_Name(observer.falloff()), "FALLOFF_"), observer.team(),
               patrol_of(observer), observer.has_velocity() ? to_text(observer.velocity()) : ""});
  }
  if (const double now = response.revision().time(); now != 0) {
    print_line(fmt::format("at {:.2f} s", now));
  }
  table.print();
}

void set_observers(const Options& options) {
  if (!options.observer && options.lines.empty()) {
    throw BadInput("give an ID with --at X,Y, or --file FILE (see --help)");
  }
  v1::ObserverChanges changes;
  changes.set_clear(options.clear_observers);
  if (!options.lines.empty()) {
    for (JsonLines lines(options.lines); lines.next();) lines.parse(*changes.add_set());
  }
  if (options.observer) *changes.add_set() = *options.observer;
  update(changes, "set " + counted(changes.set_size(), "observer"), options);
}

void remove_observers(const Options& options) {
  const auto& ids = options.observer_ids;
  if (ids.empty() && !options.clear_observers) throw BadInput("give an ID or --all (see --help)");
  v1::ObserverChanges changes;
  changes.set_clear(options.clear_observers);
  changes.mutable_remove()->Assign(ids.begin(), ids.end());
  update(changes, "removed " + (ids.empty() ? "every observer" : counted(ids.size(), "observer")),
         options);
}

void confirm_observers(const Options& options) {
  v1::ObserverChanges changes;
  changes.set_confirm(true);
  update(changes, "confirmed the observers", options);
}

}  // namespace skulk::cli
