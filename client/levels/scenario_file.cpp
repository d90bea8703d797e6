#include "client/levels/scenario_file.hpp"

#include "client/levels/file.hpp"
#include "client/levels/json.hpp"
#include "client/levels/text.hpp"

namespace skulk {

v1::Scenario read_scenario(const std::filesystem::path& file) {
  const std::string text = read_file(file);
  if (trimmed(text).empty()) throw BadInput(file, "is empty");
  v1::Scenario scenario;
  try {
    parse_json(text, scenario);
  } catch (const BadInput& error) {
    throw BadInput(file, error.what());
  }
  if (!scenario.has_environment()) throw BadInput(file, "environment: is required");
  return scenario;
}

void write_scenario(const std::filesystem::path& file, const v1::Scenario& scenario) {
  write_file(file, to_indented_json(scenario) + '\n');
}

}  // namespace skulk
