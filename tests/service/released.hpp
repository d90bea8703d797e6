#pragma once

#include <google/protobuf/descriptor.h>
#include <google/protobuf/descriptor.pb.h>

#include <filesystem>
#include <string>
#include <vector>

/// What each release left in tests/released.
namespace skulk::test {

/// The names of its folders, such as "0.1".
[[nodiscard]] std::vector<std::string> releases();

[[nodiscard]] std::filesystem::path released_file(const std::string& release,
                                                  const std::string& name);

[[nodiscard]] google::protobuf::FileDescriptorSet released_api(const std::string& release);

/// Adds files, each of which comes after those that it imports. Throws if one is not valid.
void build_into(google::protobuf::DescriptorPool& pool,
                const google::protobuf::FileDescriptorSet& files);

/// A line for each message, field, enum, value, service and method of `released` that `present`
/// lacks or has changed. What `present` adds is no break.
[[nodiscard]] std::vector<std::string> breaks_of(
    const google::protobuf::FileDescriptorSet& released,
    const google::protobuf::DescriptorPool& present);

}  // namespace skulk::test
