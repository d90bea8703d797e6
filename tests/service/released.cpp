#include "tests/service/released.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <stdexcept>

namespace skulk::test {
namespace {

namespace pb = google::protobuf;

/// All that a program may rely on about each thing, by the thing's full name. That includes its
/// file, by which generated code is imported.
using Promises = std::map<std::string, std::string>;

std::string promise_of(const pb::FieldDescriptor& field) {
  std::string type = field.type_name();
  if (field.message_type() != nullptr) type = field.message_type()->full_name();
  if (field.enum_type() != nullptr) type = field.enum_type()->full_name();
  const char* label = field.is_repeated() ? "repeated " : field.has_presence() ? "optional " : "";
  const pb::OneofDescriptor* oneof = field.real_containing_oneof();
  return fmt::format("{}{} = {}, JSON name {}{}", label, type, field.number(), field.json_name(),
                     oneof != nullptr ? ", in oneof " + oneof->name() : "");
}

std::string promise_of(const pb::MethodDescriptor& method) {
  return fmt::format("({}{}) returns ({}{})", method.client_streaming() ? "stream " : "",
                     method.input_type()->full_name(), method.server_streaming() ? "stream " : "",
                     method.output_type()->full_name());
}

void collect(const pb::EnumDescriptor& type, Promises& promises) {
  promises[type.full_name()] = "an enum of " + type.file()->name();
  for (int i = 0; i < type.value_count(); ++i) {
    const pb::EnumValueDescriptor& value = *type.value(i);
    promises[fmt::format("{}.{}", type.full_name(), value.name())] = std::to_string(value.number());
  }
}

void collect(const pb::Descriptor& message, Promises& promises) {
  promises[message.full_name()] = "a message of " + message.file()->name();
  for (int i = 0; i < message.field_count(); ++i) {
    promises[message.field(i)->full_name()] = promise_of(*message.field(i));
  }
  for (int i = 0; i < message.nested_type_count(); ++i) collect(*message.nested_type(i), promises);
  for (int i = 0; i < message.enum_type_count(); ++i) collect(*message.enum_type(i), promises);
}

void collect(const pb::ServiceDescriptor& service, Promises& promises) {
  promises[service.full_name()] = "a service of " + service.file()->name();
  for (int i = 0; i < service.method_count(); ++i) {
    promises[service.method(i)->full_name()] = promise_of(*service.method(i));
  }
}

/// Of those files of `pool` that have their name in `files`.
Promises promises_of(const pb::DescriptorPool& pool, const pb::FileDescriptorSet& files) {
  Promises promises;
  for (const pb::FileDescriptorProto& named : files.file()) {
    const pb::FileDescriptor* file = pool.FindFileByName(named.name());
    if (file == nullptr) continue;
    for (int i = 0; i < file->message_type_count(); ++i) collect(*file->message_type(i), promises);
    for (int i = 0; i < file->enum_type_count(); ++i) collect(*file->enum_type(i), promises);
    for (int i = 0; i < file->service_count(); ++i) collect(*file->service(i), promises);
  }
  return promises;
}

}  // namespace

std::vector<std::string> releases() {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(RELEASED)) {
    if (entry.is_directory()) names.push_back(entry.path().filename());
  }
  std::sort(names.begin(), names.end());
  return names;
}

std::filesystem::path released_file(const std::string& release, const std::string& name) {
  return std::filesystem::path(RELEASED) / release / name;
}

pb::FileDescriptorSet released_api(const std::string& release) {
  std::ifstream bytes(released_file(release, "api.binpb"), std::ios::binary);
  pb::FileDescriptorSet files;
  if (!files.ParseFromIstream(&bytes) || files.file().empty()) {
    throw std::runtime_error("cannot read the API of release " + release);
  }
  return files;
}

void build_into(pb::DescriptorPool& pool, const pb::FileDescriptorSet& files) {
  pb::FileDescriptorProto options;  // unit.proto imports it.
  pb::FieldOptions::descriptor()->file()->CopyTo(&options);
  pool.BuildFile(options);
  for (const pb::FileDescriptorProto& file : files.file()) {
    if (pool.BuildFile(file) == nullptr) throw std::runtime_error("cannot build " + file.name());
  }
}

std::vector<std::string> breaks_of(const pb::FileDescriptorSet& released,
                                   const pb::DescriptorPool& present) {
  pb::DescriptorPool past;
  build_into(past, released);
  const Promises kept = promises_of(present, released);
  std::vector<std::string> breaks;
  for (const auto& [name, promise] : promises_of(past, released)) {
    const auto found = kept.find(name);
    if (found == kept.end()) {
      breaks.push_back(fmt::format("{}: is gone", name));
    } else if (found->second != promise) {
      breaks.push_back(fmt::format("{}: was '{}', is '{}'", name, promise, found->second));
    }
  }
  return breaks;
}

}  // namespace skulk::test
