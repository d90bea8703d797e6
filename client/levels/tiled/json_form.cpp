#include "client/levels/tiled/json_form.hpp"

#include <string>

#include "client/levels/json_tree.hpp"
#include "client/levels/text.hpp"
#include "client/levels/tiled/limits.hpp"
#include "client/levels/tiled/place.hpp"

namespace skulk::tiled {
namespace {

using Json = nlohmann::json;

/// A list or an object gives the name of its type, which no reader accepts as a value.
std::string text_of(const Json& value) {
  if (value.is_string()) return value.get<std::string>();
  return value.is_structured() ? value.type_name() : value.dump();
}

const Json& require(const Json& value, Json::value_t type) {
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): the document owns every value.
  if (value.type() == type) return value;
  throw BadInput(
      fmt::format("needs a JSON {}, has {}", Json(type).type_name(), excerpt(text_of(value))));
}

const Json& as_list(const Json& value) { return require(value, Json::value_t::array); }
const Json& as_object(const Json& value) { return require(value, Json::value_t::object); }

/// Null if there is no such member.
const Json& member(const Json& object, std::string_view name) {
  static const Json none;
  for (const auto& [key, value] : as_object(object).items()) {
    if (lower_case(key) == name) return value;
  }
  return none;
}

/// Empty if there is no such member.
std::string member_text(const Json& object, std::string_view name) {
  const Json& value = member(object, name);
  return value.is_null() ? "" : text_of(value);
}

void set(pugi::xml_node node, const std::string& name, const std::string& value) {
  node.append_attribute(name.c_str()).set_value(value.c_str());
}

pugi::xml_node only_child(pugi::xml_node parent, const char* name) {
  const pugi::xml_node child = parent.child(name);
  return child ? child : parent.append_child(name);
}

void add_points(const Json& points, pugi::xml_node shape) {
  std::string text;
  for (const Json& point : as_list(points)) {
    text += member_text(point, "x") + ',' + member_text(point, "y") + ' ';
  }
  set(shape, "points", text);
}

void add_properties(const Json& properties, pugi::xml_node owner, int depth = 0);

/// Sets the value of a property or of a list's item. `typed` is the object that holds the value and
/// names its type, or null.
void set_value(const Json& value, const Json& typed, pugi::xml_node node, int depth) {
  if (depth > kMaxClassDepth) refuse_deep_classes();
  const std::string type = typed.is_null() ? "" : member_text(typed, "propertytype");
  if (!type.empty()) set(node, "propertytype", type);
  if (value.is_object()) {
    set(node, "type", "class");
    add_properties(value, node, depth + 1);
  } else if (value.is_array()) {
    set(node, "type", "list");
    for (const Json& item : value) {
      const pugi::xml_node child = node.append_child("item");
      item.is_object() ? set_value(member(item, "value"), item, child, depth + 1)
                       : set_value(item, {}, child, depth + 1);
    }
  } else {
    if (value.is_number_integer()) set(node, "type", "int");
    set(node, "value", value.is_null() ? "" : text_of(value));
  }
}

/// Properties are a list. A class's members are an object, as all properties were before Tiled 1.2.
void add_properties(const Json& properties, pugi::xml_node owner, int depth) {
  const bool listed = properties.is_array();
  pugi::xml_node list = only_child(owner, "properties");
  for (const auto& [key, value] : (listed ? properties : as_object(properties)).items()) {
    const pugi::xml_node property = list.append_child("property");
    set(property, "name", listed ? member_text(value, "name") : key);
    listed ? set_value(member(value, "value"), value, property, depth)
           : set_value(value, {}, property, depth);
  }
}

void add_tile_data(const Json& ids, pugi::xml_node owner) {
  const bool in_chunk = std::string_view(owner.name()) == "chunk";
  pugi::xml_node data = in_chunk ? owner.parent() : only_child(owner, "data");
  std::string text = ids.is_string() ? text_of(ids) : "";
  if (!ids.is_string()) {
    for (const Json& id : as_list(ids)) text += text_of(id) + ',';
  }
  if (!data.attribute("encoding")) set(data, "encoding", ids.is_string() ? "base64" : "csv");
  (in_chunk ? owner : data).text().set(text.c_str());
}

class Converter {
 public:
  void fill(const Json& object, pugi::xml_node node) {
    // Besides the groups, a map, a layer, a tileset, a tile and an object each add one level.
    if (++depth_ > kMaxGroupDepth + 5) throw TooDeep();
    for (const auto& item : as_object(object).items()) {
      const std::string key = lower_case(item.key());
      within(key, [&] { add(key, item.value(), node); });
    }
    --depth_;
  }

  /// Not a BadInput, since that would collect a location prefix from every level of nesting.
  struct TooDeep {};

 private:
  void add(const std::string& key, const Json& value, pugi::xml_node node) {
    if (key == "layers") {
      for (const Json& layer : as_list(value)) add_layer(layer, node);
    } else if (key == "chunks") {
      add_all(value, "chunk", only_child(node, "data"));
    } else if (key == "objects") {
      add_all(value, "object", node);
    } else if (key == "tilesets") {
      add_all(value, "tileset", node);
    } else if (key == "tiles" && value.is_array()) {
      add_all(value, "tile", node);
    } else if (key == "tiles" || key == "tileproperties") {
      add_tiles_by_id(key, value, node);
    } else if (key == "object" || key == "objectgroup" || key == "tileoffset" || key == "tileset") {
      fill(value, node.append_child(key.c_str()));
    } else if (key == "properties") {
      add_properties(value, node);
    } else if (key == "data") {
      add_tile_data(value, node);
    } else if (key == "compression") {
      set(only_child(node, "data"), key, text_of(value));
    } else if (key == "imagewidth" || key == "imageheight") {
      set(only_child(node, "image"), key.substr(std::string_view("image").size()), text_of(value));
    } else if (key == "polygon" || key == "polyline") {
      add_points(value, node.append_child(key.c_str()));
    } else if (key == "ellipse" || key == "capsule" || key == "point" || key == "text") {
      if (value != false) node.append_child(key.c_str());
    } else {
      set(node, key, text_of(value));
    }
  }

  void add_all(const Json& list, const char* name, pugi::xml_node parent) {
    for (const Json& item : as_list(list)) fill(item, parent.append_child(name));
  }

  void add_layer(const Json& layer, pugi::xml_node parent) {
    const std::string type = lower_case(trimmed(member_text(layer, "type")));
    if (type != "tilelayer" && type != "objectgroup" && type != "imagelayer" && type != "group") {
      throw BadInput("type: must be tilelayer, objectgroup, imagelayer or group, is " +
                     excerpt(type));
    }
    const pugi::xml_node node = parent.append_child(type == "tilelayer" ? "layer" : type.c_str());
    within(excerpt(member_text(layer, "name")), [&] { fill(layer, node); });
  }

  /// For files from before Tiled 1.2. A tile that is under both keys gets an element from each.
  void add_tiles_by_id(const std::string& key, const Json& tiles, pugi::xml_node tileset) {
    for (const auto& [id, value] : as_object(tiles).items()) {
      const pugi::xml_node tile = tileset.append_child("tile");
      set(tile, "id", id);
      key == "tiles" ? fill(value, tile) : add_properties(value, tile);
    }
  }

  std::size_t depth_ = 0;
};

}  // namespace

void read_json_form(std::string_view text, const char* kind, pugi::xml_document& tree) {
  const Json json = parse_json_tree(text);
  const std::string type(trimmed(member_text(json, "type")));
  try {
    Converter().fill(json, tree.append_child(type.empty() ? kind : type.c_str()));
  } catch (const Converter::TooDeep&) {
    refuse_deep_groups();
  }
}

void read_json_types(std::string_view text, pugi::xml_document& tree) {
  const Json json = parse_json_tree(text);
  const Json& types = json.is_array() ? json : member(json, "propertytypes");
  if (types.is_null()) return;
  for (const Json& type : as_list(types)) {
    const std::string name = member_text(type, "name");
    const bool is_class = lower_case(member_text(type, "type")) == "class";
    pugi::xml_node node = tree.append_child(is_class ? "class" : "enum");
    set(node, "name", name);
    set(node, "flags", member_text(type, "valuesasflags"));
    within("type " + excerpt(name), [&] {
      if (is_class) return add_properties(member(type, "members"), node);
      for (const Json& value : as_list(member(type, "values"))) {
        set(node.append_child("item"), "value", text_of(value));
      }
    });
  }
}

}  // namespace skulk::tiled
