#include <absl/strings/str_split.h>

#include <algorithm>

#include "client/levels/file.hpp"
#include "client/levels/text.hpp"
#include "client/levels/tiled/document.hpp"
#include "client/levels/tiled/map.hpp"
#include "client/levels/tiled/place.hpp"
#include "client/levels/tiled/project.hpp"
#include "client/levels/tiled/tile_data.hpp"

namespace skulk::tiled {
namespace {

namespace fs = std::filesystem;

const std::map<std::string_view, Shape> kShapes{
    {"ellipse", Shape::kEllipse},   {"capsule", Shape::kCapsule}, {"polygon", Shape::kPolygon},
    {"polyline", Shape::kPolyline}, {"point", Shape::kPoint},     {"text", Shape::kText}};

const std::map<std::string_view, Vec2> kAnchors{{"topleft", {0, 0}},
                                                {"top", {0.5, 0}},
                                                {"topright", {1, 0}},
                                                {"left", {0, 0.5}},
                                                {"center", {0.5, 0.5}},
                                                {"right", {1, 0.5}},
                                                {"bottomleft", {0, 1}},
                                                {"bottom", {0.5, 1}},
                                                {"bottomright", {1, 1}},
                                                {"unspecified", {0, 1}},
                                                {"", {0, 1}}};

Polyline read_points(const char* text) {
  Polyline points;
  for (const auto pair : absl::StrSplit(text, ' ', absl::SkipEmpty())) {
    const std::pair<std::string, std::string> xy = absl::StrSplit(pair, absl::MaxSplits(',', 1));
    points.push_back({to_number(xy.first), to_number(xy.second)});
  }
  if (points.empty()) throw BadInput("there are none");
  return points;
}

class Reader {
 public:
  explicit Reader(std::shared_ptr<Project> project) : project_(*project) {
    map_.kept.push_back(std::move(project));
  }

  Map read(const fs::path& file) {
    open(file, read_file(file), "map", [&](pugi::xml_node root) {
      const std::string orientation = keyword(root, "orientation");
      if (!orientation.empty() && orientation != "orthogonal") {
        throw BadInput(fmt::format("orientation: is {}, and only orthogonal maps can be imported",
                                   excerpt(orientation)));
      }
      map_.cell = read_size(root, "tilewidth", "tileheight");
      if (!within("infinite", [&] { return to_flag(root.attribute("infinite").as_string("0")); })) {
        const Vec2 cells = read_size(root, "width", "height");
        map_.size = {cells.x * map_.cell.x, cells.y * map_.cell.y};
      }
      project_.read_traits(root, map_.traits);
      project_.inherit_defaults(map_.traits);
      map_.palette = read_palette(root);
      read_layers(root, Layer{.traits = &keep<Traits>()});
    });
    return std::move(map_);
  }

 private:
  static Vec2 read_size(pugi::xml_node node, const char* width, const char* height) {
    const double x = whole_number(node, width, 1);
    return {x, static_cast<double>(whole_number(node, height, 1))};
  }

  /// A new value that lives as long as the map.
  template <class Value>
  Value& keep() {
    const auto value = std::make_shared<Value>();
    map_.kept.push_back(value);
    return *value;
  }

  template <class Read>
  void open(const fs::path& file, std::string bytes, const char* kind, const Read& read) {
    open_files_.push_back(file);
    within(file.string(), [&] { read(Document(as_utf8(std::move(bytes)), kind).root()); });
    open_files_.pop_back();
  }

  /// Returns `read(root)` for a file that the open file refers to. Each file is read only once.
  template <class Value, class Read>
  const Value& load(const char* name, const char* kind, std::map<fs::path, const Value*>& loaded,
                    const Read& read) {
    std::error_code error;
    const fs::path named = open_files_.back().parent_path() / name;
    const fs::path file = fs::canonical(named, error);
    if (error) throw BadInput(named, error.message());
    if (const auto known = loaded.find(file); known != loaded.end()) return *known->second;
    if (!fs::is_regular_file(file)) throw BadInput(named, "is not a plain file");
    if (std::ranges::count(open_files_, file) > 0) throw BadInput(named, "leads back to itself");
    if (open_files_.size() == kMaxFileDepth) {
      throw BadInput(named, fmt::format("files name files past the depth of {}", kMaxFileDepth));
    }
    auto& value = keep<Value>();
    open(file, read_file(file), kind, [&](pugi::xml_node root) { value = read(root); });
    loaded[file] = &value;
    return value;
  }

  Palette read_palette(pugi::xml_node owner) {
    Palette palette;
    for (const pugi::xml_node node : owner.children("tileset")) {
      within("tileset", [&] { palette[whole_number(node, "firstgid", 1)] = &tileset_at(node); });
    }
    return palette;
  }

  const Tileset& tileset_at(pugi::xml_node node) {
    const pugi::xml_attribute source = node.attribute("source");
    if (!source) return keep<Tileset>() = read_tileset(node);
    return load(source.value(), "tileset", tilesets_,
                [&](pugi::xml_node root) { return read_tileset(root); });
  }

  Tileset read_tileset(pugi::xml_node node) {
    if (node.attribute("source")) throw BadInput("source: a tileset file cannot name another");
    const auto anchor = kAnchors.find(keyword(node, "objectalignment"));
    if (anchor == kAnchors.end()) {
      throw BadInput("objectalignment: is unknown: " + excerpt(keyword(node, "objectalignment")));
    }
    Tileset tileset;
    tileset.anchor = anchor->second;
    tileset.offset = vec2(node.child("tileoffset"), "x", "y");
    tileset.fits_cells = keyword(node, "tilerendersize") == "grid";
    tileset.keeps_aspect = keyword(node, "fillmode") == "preserve-aspect-fit";
    tileset.plain.size = vec2(node, "tilewidth", "tileheight", map_.cell);
    for (const pugi::xml_node child : node.children("tile")) {
      within("tile " + keyword(child, "id"), [&] {
        const auto place = tileset.tiles.try_emplace(whole_number(child, "id", 0), tileset.plain);
        read_tile(child, place.first->second);
      });
    }
    return tileset;
  }

  void read_tile(pugi::xml_node node, Tile& tile) {
    project_.read_traits(node, tile.traits);
    project_.inherit_defaults(tile.traits);
    tile.size = vec2(node.child("image"), "width", "height", tile.size);
    tile.size = vec2(node, "width", "height", tile.size);
    const pugi::xml_node group = node.child("objectgroup");
    if (group) tile.shapes = read_objects(group, {});
    if (std::ranges::any_of(tile.shapes,
                            [](const Object& shape) { return shape.tile.has_value(); })) {
      throw BadInput("a collision shape cannot be a tile");
    }
  }

  Object read_template(pugi::xml_node root) {
    const pugi::xml_node node = root.child("object");
    if (!node) throw BadInput("object: is required");
    if (node.attribute("template")) throw BadInput("template: a template cannot name another");
    return read_object(node, read_palette(root));
  }

  std::vector<Object> read_objects(pugi::xml_node group, const Palette& palette) {
    std::vector<Object> objects;
    for (const pugi::xml_node node : group.children("object")) {
      const std::string id =
          node.attribute("id") ? keyword(node, "id") : fmt::format("#{}", objects.size() + 1);
      objects.push_back(within("object " + id, [&] { return read_object(node, palette); }));
      Object& object = objects.back();
      object.id = id;
      if (object.tile) object.traits.inherit(object.tile->tile->traits);
      project_.inherit_defaults(object.traits);
    }
    return objects;
  }

  Object read_object(pugi::xml_node node, const Palette& palette) {
    Object object;
    if (const pugi::xml_attribute file = node.attribute("template")) {
      const Object& base = load(file.value(), "template", templates_,
                                [&](pugi::xml_node root) { return read_template(root); });
      copied_.spend(base.points.size() + base.name.size());
      object = {.name = base.name,
                .size = base.size,
                .rotation = base.rotation,
                .shape = base.shape,
                .points = base.points,
                .tile = base.tile};
      object.traits.inherit(base.traits);
    }
    project_.read_traits(node, object.traits);
    object.name = node.attribute("name").as_string(object.name.c_str());
    object.position = vec2(node, "x", "y");
    object.size = vec2(node, "width", "height", object.size);
    object.rotation = number(node, "rotation", object.rotation);
    if (const std::uint32_t id = to_tile_id(node.attribute("gid").as_string("0")); id != 0) {
      object.tile = find_tile(palette, id);
    }
    for (const pugi::xml_node child : node.children()) {
      const auto shape = kShapes.find(child.name());
      if (shape == kShapes.end()) continue;
      object.shape = shape->second;
      if (object.shape != Shape::kPolygon && object.shape != Shape::kPolyline) continue;
      object.points =
          within("points", [&] { return read_points(child.attribute("points").value()); });
    }
    return object;
  }

  void read_layers(pugi::xml_node parent, const Layer& group) {
    if (group.names.size() > kMaxGroupDepth) refuse_deep_groups();
    for (const pugi::xml_node node : parent.children()) {
      const std::string_view element = node.name();
      if (element != "group" && element != "layer" && element != "objectgroup") continue;
      copied_.spend(path_of(group).size());
      Layer layer = group;
      layer.names.emplace_back(node.attribute("name").value());
      within(place_of(layer), [&] { read_layer(node, layer); });
      element == "group" ? read_layers(node, layer) : map_.layers.push_back(std::move(layer));
    }
  }

  /// On entry, `layer` holds what it inherits from its group.
  void read_layer(pugi::xml_node node, Layer& layer) {
    auto& traits = keep<Traits>();
    project_.read_traits(node, traits);
    project_.inherit_defaults(traits);
    traits.inherit(*layer.traits);
    layer.traits = &traits;
    layer.offset = layer.offset + vec2(node, "offsetx", "offsety");
    if (std::string_view(node.name()) == "layer") read_chunks(node, !map_.size, cells_, layer);
    layer.objects = read_objects(node, map_.palette);
    for (Object& object : layer.objects) object.traits.inherit(traits);
  }

  Project& project_;
  Map map_;
  std::vector<fs::path> open_files_;
  std::map<fs::path, const Tileset*> tilesets_;
  std::map<fs::path, const Object*> templates_;
  SizeBudget cells_{kMaxMapCells, "cells"};
  SizeBudget copied_{kMaxCopies, "points and letters copied from templates and groups"};
};

}  // namespace

std::string path_of(const Layer& layer) { return fmt::to_string(fmt::join(layer.names, "/")); }

std::string place_of(const Layer& layer) { return "layer " + excerpt(path_of(layer)); }

Map read_map(const fs::path& file, const fs::path& project) {
  return Reader(std::make_shared<Project>(project, file)).read(file);
}

}  // namespace skulk::tiled
