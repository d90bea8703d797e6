#include "client/levels/scenario_file.hpp"

#include "client/levels/file.hpp"
#include "client/levels/json.hpp"
#include "client/levels/text.hpp"

namespace skulk {

v1::Scenario parse_scenario(std::string_view text) {
  if (trimmed(text).empty()) throw BadInput("is empty");
  v1::Scenario scenario;
  parse_json(text, scenario);
  if (!scenario.has_environment()) throw BadInput("environment: is required");
  return scenario;
}

v1::Scenario read_scenario(const std::filesystem::path& file) {
  return in_file(file, [&] { return parse_scenario(as_utf8(read_file(file))); });
}

void write_scenario(const std::filesystem::path& file, const v1::Scenario& scenario) {
  write_file(file, to_indented_json(scenario) + '\n');
}

}  // namespace skulk
