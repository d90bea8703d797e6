#include "client/levels/import.hpp"

#include <locale>
#include <string>

#include "client/levels/file.hpp"
#include "client/levels/moving_ai.hpp"
#include "client/levels/text.hpp"

namespace skulk {
namespace {

constexpr std::size_t kMaxIdBytes = 63;

/// "Paris_1 (old)" gives "paris-1-old".
std::string id_from(const std::string& name) {
  std::string id;
  for (const char letter : name) {
    if (std::isalnum(letter, std::locale::classic())) {
      id += letter;
    } else if (!id.empty() && !id.ends_with('-')) {
      id += '-';
    }
  }
  id = lower_case(id.substr(0, kMaxIdBytes));
  if (id.ends_with('-')) id.pop_back();
  return id.empty() ? "level" : id;
}

}  // namespace

v1::Scenario import_level(const std::filesystem::path& file) {
  const std::string text = read_file(file);
  if (lower_case(file.extension().string()) != ".map") {
    throw BadInput(file, "the extension names no format that can be imported: .map (Moving AI)");
  }
  v1::Scenario scenario;
  try {
    *scenario.mutable_environment() = trace_walls(parse_moving_ai(text));
  } catch (const BadInput& error) {
    throw BadInput(file, error.what());
  }
  scenario.mutable_environment()->set_id(id_from(file.stem().string()));
  return scenario;
}

}  // namespace skulk
