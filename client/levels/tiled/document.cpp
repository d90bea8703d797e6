#include "client/levels/tiled/document.hpp"

#include <algorithm>
#include <boost/locale/utf.hpp>

#include "client/levels/text.hpp"
#include "client/levels/tiled/json_form.hpp"
#include "client/levels/tiled/place.hpp"
#include "client/levels/tiled/traits.hpp"

namespace skulk::tiled {
namespace {

void require_utf8(std::string_view text) {
  namespace utf = boost::locale::utf;
  for (const auto* at = text.begin(); at != text.end();) {
    if (!utf::is_valid_codepoint(utf::utf_traits<char>::decode(at, text.end()))) {
      throw BadInput(excerpt(text) + " is not UTF-8 text");
    }
  }
}

/// Puts names in lower case, and checks that text is UTF-8, since some ends up in the scenario.
class Normaliser final : public pugi::xml_tree_walker {
 public:
  bool for_each(pugi::xml_node& node) override {
    node.set_name(lower_case(node.name()).c_str());
    if (node.parent().attribute("name")) require_utf8(node.value());
    for (pugi::xml_attribute attribute : node.attributes()) {
      attribute.set_name(lower_case(attribute.name()).c_str());
      within(fmt::format("<{}>: {}", node.name(), attribute.name()),
             [&] { require_utf8(attribute.value()); });
    }
    return true;
  }
};

void read_xml(std::string_view text, pugi::xml_document& tree) {
  const pugi::xml_parse_result result = tree.load_buffer(text.data(), text.size());
  if (result) return;
  const std::string_view read = text.substr(0, result.offset);
  const bool cut_off = result.status != pugi::status_no_document_element &&
                       text.find('>', result.offset + 1) == std::string_view::npos;
  throw BadInput(fmt::format("line {}: not valid XML: {}{}", 1 + std::ranges::count(read, '\n'),
                             lower_case(result.description()),
                             cut_off ? " at the end of the file" : ""));
}

}  // namespace

Document::Document(std::string_view text, const char* kind) {
  const std::string_view content = trimmed(text);
  if (content.empty()) throw BadInput("is empty");
  if (content.find_first_of("{[/") == 0) {
    read_json_form(text, kind, tree_);
  } else {
    read_xml(text, tree_);
  }
  Normaliser normaliser;
  tree_.traverse(normaliser);
  if (std::string_view(root().name()) != kind) {
    throw BadInput(fmt::format("is not a Tiled {}, but a {}", kind, excerpt(root().name())));
  }
}

std::string keyword(pugi::xml_node node, const char* name) {
  return lower_case(trimmed(node.attribute(name).value()));
}

double number(pugi::xml_node node, const char* name, double unset) {
  const pugi::xml_attribute attribute = node.attribute(name);
  return attribute ? within(name, [&] { return to_number(attribute.value()); }) : unset;
}

Vec2 vec2(pugi::xml_node node, const char* x, const char* y, Vec2 unset) {
  return {number(node, x, unset.x), number(node, y, unset.y)};
}

int whole_number(pugi::xml_node node, const char* name, int least) {
  if (!node.attribute(name)) throw BadInput(fmt::format("{}: is required", name));
  const double value = number(node, name, 0);
  if (value >= least && value == std::floor(value)) return static_cast<int>(value);
  throw BadInput(fmt::format("{}: must be a whole number from {}, is {}", name, least, value));
}

}  // namespace skulk::tiled
