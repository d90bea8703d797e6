#pragma once

#include <exception>
#include <string>
#include <string_view>
#include <utility>

namespace skulk {

/// Spells out each NUL, at which what() would end.
inline std::string without_nul(std::string text) {
  for (std::size_t at = 0; (at = text.find('\0', at)) != std::string::npos;)
    text.replace(at, 1, "\\x00");
  return text;
}

/// What is wrong, and where.
struct Fault {
  /// A path in the API's names, from the argument at hand: "set[2].range". Empty: the whole of that
  /// argument, or no argument at all.
  std::string field;
  std::string reason;

  [[nodiscard]] std::string message() const {
    return field.empty() ? reason : field + ": " + reason;
  }
  /// The same fault, seen from the message whose field `outer` is that argument.
  [[nodiscard]] Fault within(std::string_view outer) const {
    return {std::string(outer) + (field.empty() ? "" : "." + field), reason};
  }
  /// The first step of the path with its index, "set[2]", and without, "set".
  [[nodiscard]] std::string item() const { return field.substr(0, field.find('.')); }
  [[nodiscard]] std::string list() const { return field.substr(0, field.find_first_of(".[")); }
};

/// The root of all that Skulk throws.
class Error : public std::exception {
 public:
  explicit Error(std::string reason) : Error({}, std::move(reason)) {}
  Error(std::string_view field, std::string reason) {
    restate({std::string(field), std::move(reason)});
  }

  [[nodiscard]] const Fault& fault() const { return fault_; }
  [[nodiscard]] const char* what() const noexcept override { return message_.c_str(); }

  void restate(Fault fault) {
    fault_ = {std::move(fault.field), without_nul(std::move(fault.reason))};
    message_ = fault_.message();
  }

 private:
  Fault fault_;
  std::string message_;
};

/// An error of the caller's input. Each caller on its way out adds its own part of the field's
/// path.
class InputError : public Error {
 public:
  using Error::Error;
};

/// A value that can never be right.
class InvalidInput : public InputError {
 public:
  using InputError::InputError;
};

/// An id that names nothing.
class NotFound : public InputError {
 public:
  using InputError::InputError;
};

/// An id that is taken.
class AlreadyExists : public Error {
 public:
  using Error::Error;
};

/// The caller believes in another life of the environment.
class StaleEpoch : public Error {
 public:
  using Error::Error;
};

/// The caller expected another revision of the level.
class StaleLevel : public InputError {
 public:
  using InputError::InputError;
};

/// It cannot be done now, and may work when it is tried again.
class Unavailable : public Error {
 public:
  using Error::Error;
};

/// What was stored is damaged, or is of a newer format.
class Unreadable : public Error {
 public:
  using Error::Error;
};

/// Input past a stated limit.
class LimitExceeded : public InputError {
 public:
  using InputError::InputError;
};

/// There is too much other work. The same request may pass later.
class Overloaded : public LimitExceeded {
 public:
  using LimitExceeded::LimitExceeded;
};

/// The call has no token that the server knows.
class Unauthenticated : public Error {
 public:
  using Error::Error;
};

/// The call's token does not reach so far.
class PermissionDenied : public Error {
 public:
  using Error::Error;
};

/// The caller no longer wants the answer.
class Cancelled : public Error {
 public:
  Cancelled() : Error("cancelled") {}
};

/// OpenGL is missing or has failed.
class GpuError : public Error {
 public:
  using Error::Error;
};

/// Returns `work()`. If that throws an error of input, the error gets the fault `restate(fault)`.
template <typename Restate, typename Work>
auto restated(const Restate& restate, const Work& work) {
  try {
    return work();
  } catch (const Overloaded&) {
    throw;
  } catch (InputError& error) {
    error.restate(restate(error.fault()));
    throw;
  }
}

}  // namespace skulk
