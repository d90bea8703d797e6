#pragma once

#include <pugixml.hpp>
#include <string>
#include <string_view>

#include "server/engine/geometry/vec2.hpp"

namespace skulk::tiled {

/// A Tiled file as an XML tree with names in lower case, whether it was written in XML or in JSON.
class Document {
 public:
  /// `kind` is "map", "tileset" or "template". Throws BadInput with the line for bad syntax.
  Document(std::string_view text, const char* kind);

  [[nodiscard]] pugi::xml_node root() const { return tree_.document_element(); }

 private:
  pugi::xml_document tree_;
};

// Each reads attributes, and throws BadInput naming an attribute that is missing or invalid.
[[nodiscard]] std::string keyword(pugi::xml_node node, const char* name);  ///< In lower case.
[[nodiscard]] double number(pugi::xml_node node, const char* name, double unset);
[[nodiscard]] Vec2 vec2(pugi::xml_node node, const char* x, const char* y, Vec2 unset = {});
[[nodiscard]] int whole_number(pugi::xml_node node, const char* name, int least);

}  // namespace skulk::tiled
