#pragma once

#include <gmock/gmock.h>

#include <ostream>
#include <string>

#include "tests/client/room.hpp"
#include "tests/client/scratch.hpp"
#include "tests/support/process.hpp"

namespace skulk::test {

inline std::ostream& operator<<(std::ostream& stream, const Outcome& outcome) {
  return stream << "status " << outcome.status << "\nout: " << outcome.out.substr(0, 2000)
                << "\nerr: " << outcome.err;
}

/// Succeeds, with this in its results.
inline testing::Matcher<Outcome> prints(const std::string& text) {
  return testing::FieldsAre(0, testing::HasSubstr(text), testing::_);
}

/// Ends with this status, no results, and this in its log.
inline testing::Matcher<Outcome> fails(int status, const std::string& text) {
  return testing::FieldsAre(status, "", testing::HasSubstr(text));
}

/// The results of a run with --json, which must have succeeded.
template <class Message>
Message reply(const Outcome& outcome) {
  EXPECT_EQ(outcome.status, 0) << outcome;
  return from_json<Message>(outcome.out);
}

/// Tests with kRoom in a file.
class WithRoom : public testing::Test {
 protected:
  Scratch scratch;
  const std::string room = scratch.write("room.json", kRoom);
};

}  // namespace skulk::test
