#include <optional>
#include <stdexcept>
#include <string>

#include "client/levels/import.hpp"
#include "client/levels/json.hpp"
#include "client/levels/scenario_file.hpp"
#include "tests/client/scratch.hpp"
#include "tests/fuzz/targets.hpp"

namespace skulk::fuzz {
namespace {

/// Larger scenarios are only imported: writing them out would take most of the time.
constexpr std::size_t kMostBytesToWrite = 4096;

const test::Scratch& folder() {
  static const test::Scratch scratch;
  return scratch;
}

/// Returns the path of the first.
std::string write_files(std::string_view name, std::string_view bytes) {
  constexpr std::string_view kDivider = "\n%%\n";
  for (const std::string& file : {std::string(name), {"a"}, {"b"}, {"c"}}) {
    const std::size_t end = bytes.find(kDivider);
    // Cutting an old file short would make some file systems wait for the disk.
    std::filesystem::remove(folder().path(file));
    if (file == name || !bytes.empty()) folder().write(file, bytes.substr(0, end));
    bytes.remove_prefix(end == std::string_view::npos ? bytes.size() : end + kDivider.size());
  }
  return folder().path(std::string(name));
}

std::optional<v1::Scenario> try_import(const std::string& file, const ImportOptions& options) {
  try {
    return import_level(file, options);
  } catch (const BadInput& error) {
    if (*error.what() == '\0') throw std::logic_error("a refusal gives no cause");
    return std::nullopt;
  }
}

void check_reads_back(const v1::Scenario& scenario) {
  if (scenario.ByteSizeLong() > kMostBytesToWrite) return;
  const std::string written = to_indented_json(scenario);
  const v1::Scenario read = parse_scenario(written);
  if (read.SerializeAsString() != scenario.SerializeAsString() &&
      to_indented_json(read) != written) {
    throw std::logic_error("reads back as another scenario: " + written);
  }
}

}  // namespace

bool import_file(std::string_view name, std::string_view bytes) {
  const std::string file = write_files(name, bytes);
  const std::optional<v1::Scenario> scenario = try_import(file, {});

  // The length picks what else is tried, so that most runs stay short.
  ImportOptions options{.scale = 0.5, .simplify = 0.6};
  if (name.ends_with(".obj")) options.storey = {UpAxis::kY, HeightRange{0, 1}, 0.1};
  if (bytes.size() % 4 == 0 && (scenario || options.storey.up)) try_import(file, options);
  if (bytes.size() % 4 == 1 && scenario) check_reads_back(*scenario);
  return scenario.has_value();
}

bool import_scen(std::string_view bytes) {
  static const std::string grid =
      folder().write("grid.map", "type octile\nheight 2\nwidth 3\nmap\n.@.\n...\n");
  return try_import(grid, {.scen = write_files("grid.scen", bytes)}).has_value();
}

}  // namespace skulk::fuzz
