#pragma once

#include <pugixml.hpp>
#include <string_view>

namespace skulk::tiled {

/// Converts a Tiled file in JSON to the tree that Tiled would have written in XML, as far as a
/// level needs it. The root is named by the file's `type`, or else `kind`. Throws BadInput with the
/// line for bad syntax, and with the key for a value of the wrong type.
void read_json_form(std::string_view text, const char* kind, pugi::xml_document& tree);

/// Reads a project's custom types, or an export of them. A class becomes a <class> with its members
/// as its <properties>, and an enum an <enum> with an <item> for each name.
void read_json_types(std::string_view text, pugi::xml_document& tree);

}  // namespace skulk::tiled
