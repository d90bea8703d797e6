#include "client/levels/json.hpp"

#include <fmt/format.h>
#include <google/protobuf/util/json_util.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <vector>

#include "client/levels/json_tree.hpp"
#include "client/levels/text.hpp"
#include "skulk/v1/geometry.pb.h"

namespace skulk {
namespace {

namespace pb = google::protobuf;
using Json = nlohmann::ordered_json;

constexpr std::string_view kObject = "an object {...}";
constexpr std::string_view kList = "a list [...]";
constexpr std::string_view kNumber = "a number";
constexpr std::string_view kText = "text in quotes";
constexpr std::string_view kBoolean = "true or false";

std::string field_names(const pb::Descriptor& type) {
  std::vector<std::string_view> names(type.field_count());
  for (int i = 0; i < type.field_count(); ++i) names[i] = type.field(i)->name();
  return fmt::to_string(fmt::join(names, ", "));
}

std::string value_names(const pb::EnumDescriptor& type) {
  std::vector<std::string_view> names(type.value_count());
  for (int i = 0; i < type.value_count(); ++i) names[i] = type.value(i)->name();
  return fmt::to_string(fmt::join(names, ", "));
}

bool has_value(const pb::EnumDescriptor& type, std::string_view name) {
  for (int i = 0; i < type.value_count(); ++i) {
    if (lower_case(type.value(i)->name()) == lower_case(name)) return true;
  }
  return false;
}

/// Checks SAX events against a message type. Without this check, the JSON parser keeps the last of
/// two equal keys, and protobuf flattens nested lists and drops their nulls.
class SchemaCheck final : public Json::json_sax_t {
 public:
  SchemaCheck(const pb::Descriptor& root, std::string_view text) : root_(root), text_(text) {}

  /// Null means unset. But JavaScript writes NaN as null, and a coordinate must not become 0.
  bool null() override {
    const bool may_be_unset =
        !open_.empty() && !open_.back().in_list && open_.back().type != v1::Point::descriptor();
    return may_be_unset || value("null");
  }

  bool boolean(bool) override { return value(kBoolean); }
  bool number_integer(number_integer_t) override { return value(kNumber); }
  bool number_unsigned(number_unsigned_t) override { return value(kNumber); }
  bool number_float(number_float_t, const std::string&) override { return value(kNumber); }
  bool binary(binary_t&) override { return value("bytes"); }

  bool string(std::string& text) override {
    value(kText);
    const pb::EnumDescriptor* type = open_.back().field->enum_type();
    if (type != nullptr && !has_value(*type, text)) {
      fail(fmt::format("{} is not one of {}", in_quotes(text), value_names(*type)));
    }
    return true;
  }

  bool start_object(std::size_t) override {
    value(kObject);
    open_.push_back({.type = open_.empty() ? &root_ : open_.back().field->message_type()});
    return true;
  }

  bool key(std::string& name) override {
    Object& object = open_.back();
    object.field = object.type->FindFieldByName(name);
    if (object.field == nullptr) object.field = object.type->FindFieldByCamelcaseName(name);
    if (object.field == nullptr) {
      fail(fmt::format("unknown field {}; the fields are {}", in_quotes(name),
                       field_names(*object.type)));
    }
    if (std::ranges::count(object.given, object.field) > 0) fail("is given twice");
    for (const pb::FieldDescriptor* other : object.given) {
      const pb::OneofDescriptor* choice = other->real_containing_oneof();
      if (choice != nullptr && choice == object.field->real_containing_oneof()) {
        fail(fmt::format("only one {} may be given, and {} is", choice->name(), other->name()));
      }
    }
    object.given.push_back(object.field);
    return true;
  }

  bool end_object() override {
    open_.pop_back();
    return true;
  }

  bool start_array(std::size_t) override {
    value(kList);
    open_.back().in_list = true;
    open_.back().items = 0;
    return true;
  }

  bool end_array() override {
    open_.back().in_list = false;
    return true;
  }

  bool parse_error(std::size_t bytes_read, const std::string&,
                   const Json::exception& error) override {
    refuse_json(text_, bytes_read, error);
  }

 private:
  struct Object {
    const pb::Descriptor* type = nullptr;
    const pb::FieldDescriptor* field = nullptr;  ///< The field being read.
    std::vector<const pb::FieldDescriptor*> given;
    bool in_list = false;
    int items = 0;  ///< How many items of the list have begun.
  };

  [[nodiscard]] std::string_view wanted() const {
    if (open_.empty()) return kObject;
    const pb::FieldDescriptor& field = *open_.back().field;
    if (field.is_repeated() && !open_.back().in_list) return kList;
    switch (field.cpp_type()) {
      case pb::FieldDescriptor::CPPTYPE_MESSAGE:
        return kObject;
      case pb::FieldDescriptor::CPPTYPE_BOOL:
        return kBoolean;
      case pb::FieldDescriptor::CPPTYPE_STRING:
      case pb::FieldDescriptor::CPPTYPE_ENUM:
        return kText;
      default:
        return kNumber;
    }
  }

  bool value(std::string_view found) {
    if (!open_.empty()) ++open_.back().items;
    // Proto3 JSON allows a number in quotes, and an enum by its number.
    const bool fits =
        found == wanted() || (found == kText && wanted() == kNumber) ||
        (found == kNumber && wanted() == kText && open_.back().field->enum_type() != nullptr);
    if (!fits) fail(fmt::format("needs {}, has {}", wanted(), found));
    return true;
  }

  [[noreturn]] void fail(const std::string& cause) const {
    std::string path;
    for (const Object& object : open_) {
      if (object.field == nullptr) break;
      path += (path.empty() ? "" : ".") + object.field->name();
      if (object.in_list) path += fmt::format("[{}]", object.items - 1);
    }
    throw BadJson(path.empty() ? cause : path + ": " + cause);
  }

  const pb::Descriptor& root_;
  std::string_view text_;
  std::vector<Object> open_;
};

/// Protobuf writes "(path): cause".
std::string without_brackets(std::string message) {
  const std::size_t close = message.find(')');
  if (message.starts_with('(') && close != std::string::npos) message.erase(close, 1).erase(0, 1);
  return message;
}

void indent(const Json& json, const std::string& margin, std::string& out) {
  if (json.empty() || !std::ranges::any_of(json, &Json::is_structured)) {
    out += json.dump();
    return;
  }
  const std::string inner = margin + "  ";
  out += json.is_object() ? '{' : '[';
  for (auto item = json.begin(); item != json.end(); ++item) {
    out += (item == json.begin() ? "\n" : ",\n") + inner;
    if (json.is_object()) {
      out += in_quotes(item.key()) + ": ";
      indent(*item, inner, out);
    } else {
      out += item->dump();
    }
  }
  out += '\n' + margin + (json.is_object() ? '}' : ']');
}

}  // namespace

std::string in_quotes(const std::string& text) { return Json(text).dump(); }

void parse_json(std::string_view text, pb::Message& message) {
  SchemaCheck check(*message.GetDescriptor(), text);
  Json::sax_parse(text, &check, Json::input_format_t::json, /*strict=*/true,
                  /*ignore_comments=*/true);

  const std::string plain =
      Json::parse(text, nullptr, /*allow_exceptions=*/true, /*ignore_comments=*/true).dump();
  pb::util::JsonParseOptions options;
  options.case_insensitive_enum_parsing = true;
  const auto status = pb::util::JsonStringToMessage(plain, &message, options);
  if (!status.ok()) throw BadJson(without_brackets(std::string(status.message())));
}

std::string to_json(const pb::Message& message) {
  pb::util::JsonPrintOptions options;
  options.preserve_proto_field_names = true;
  options.always_print_primitive_fields = true;
  std::string json;
  const auto status = pb::util::MessageToJsonString(message, &json, options);
  if (!status.ok()) throw std::runtime_error(status.ToString());
  return json;
}

std::string to_indented_json(const pb::Message& message) {
  std::string out;
  indent(Json::parse(to_json(message)), "", out);
  return out;
}

}  // namespace skulk
