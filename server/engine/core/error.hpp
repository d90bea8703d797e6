#pragma once

#include <exception>
#include <string>
#include <string_view>
#include <utility>

namespace skulk {

/// Escapes each NUL, which would truncate what().
inline std::string without_nul(std::string text) {
  for (std::size_t at = 0; (at = text.find('\0', at)) != std::string::npos;)
    text.replace(at, 1, "\\x00");
  return text;
}

/// What is wrong, and where.
struct Fault {
  /// The field's path in the API's names, relative to the current argument: "set[2].range". Empty:
  /// the whole argument, or no argument at all.
  std::string field;
  std::string reason;

  [[nodiscard]] std::string message() const {
    return field.empty() ? reason : field + ": " + reason;
  }
  /// The same fault, with `outer` prepended to the path.
  [[nodiscard]] Fault within(std::string_view outer) const {
    return {std::string(outer) + (field.empty() ? "" : "." + field), reason};
  }
  /// The path's first component: `item` keeps the index ("set[2]"), and `list` drops it ("set").
  [[nodiscard]] std::string item() const { return field.substr(0, field.find('.')); }
  [[nodiscard]] std::string list() const { return field.substr(0, field.find_first_of(".[")); }
};

/// The base class of all Skulk's exceptions.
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

/// An error in the caller's input. As it propagates, each caller prepends its part of the field's
/// path.
class InputError : public Error {
 public:
  using Error::Error;
};

/// A value that is never valid.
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

/// The caller expected another epoch of the environment.
class StaleEpoch : public Error {
 public:
  using Error::Error;
};

/// The caller expected another revision of the level.
class StaleLevel : public InputError {
 public:
  using InputError::InputError;
};

/// A temporary failure. A retry may succeed.
class Unavailable : public Error {
 public:
  using Error::Error;
};

/// Stored data is damaged, or has a newer format.
class Unreadable : public Error {
 public:
  using Error::Error;
};

/// Input past a stated limit.
class LimitExceeded : public InputError {
 public:
  using InputError::InputError;
};

/// The server is too busy. A retry may succeed.
class Overloaded : public LimitExceeded {
 public:
  using LimitExceeded::LimitExceeded;
};

/// The call has no token that the server knows.
class Unauthenticated : public Error {
 public:
  using Error::Error;
};

/// The call's token does not grant this access.
class PermissionDenied : public Error {
 public:
  using Error::Error;
};

/// The caller no longer wants the answer.
class Cancelled : public Error {
 public:
  Cancelled() : Error("cancelled") {}

 protected:
  explicit Cancelled(std::string reason) : Error(std::move(reason)) {}
};

/// The host has cancelled work that was filling its memory. A retry may succeed.
class OutOfMemory : public Cancelled {
 public:
  explicit OutOfMemory(std::string reason) : Cancelled(std::move(reason)) {}
};

/// OpenGL is missing or has failed.
class GpuError : public Error {
 public:
  using Error::Error;
};

/// Returns `work()`. Rethrows an InputError, except Overloaded, with the fault `restate(fault)`.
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
