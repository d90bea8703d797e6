#include <gmock/gmock.h>

#include <filesystem>

#include "skulk/v1/unit.pb.h"

namespace skulk::test {
namespace {

void add_float_fields(const google::protobuf::Descriptor& message,
                      std::vector<const google::protobuf::FieldDescriptor*>& fields) {
  for (int i = 0; i < message.field_count(); ++i) {
    const google::protobuf::FieldDescriptor* field = message.field(i);
    if (field->type() == field->TYPE_DOUBLE || field->type() == field->TYPE_FLOAT)
      fields.push_back(field);
  }
  for (int i = 0; i < message.nested_type_count(); ++i)
    add_float_fields(*message.nested_type(i), fields);
}

TEST(Units, AreDeclaredForEveryFloatingPointFieldOfTheApi) {
  std::vector<const google::protobuf::FieldDescriptor*> fields;
  for (const std::filesystem::path& path : std::filesystem::directory_iterator(PROTO "skulk/v1")) {
    const google::protobuf::FileDescriptor* file =
        google::protobuf::DescriptorPool::generated_pool()->FindFileByName("skulk/v1" /
                                                                           path.filename());
    ASSERT_NE(file, nullptr) << path;
    for (int i = 0; i < file->message_type_count(); ++i)
      add_float_fields(*file->message_type(i), fields);
  }
  EXPECT_GT(fields.size(), 100U);
  for (const google::protobuf::FieldDescriptor* field : fields) {
    EXPECT_NE(field->options().GetExtension(v1::unit), v1::UNIT_UNSPECIFIED) << field->full_name();
  }
}

}  // namespace
}  // namespace skulk::test
