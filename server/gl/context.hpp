#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace skulk::gl {

/// Loads OpenGL's functions. Needs a current context. GLEW's pointers are global, and serve every
/// context. Throws GpuError.
void load_functions();

/// Which devices are acceptable.
struct Devices {
  static const Devices kAny;

  /// Whether a software renderer will do, if there is no hardware.
  bool allows_software = false;
  std::optional<std::size_t> index;  ///< In EGL's list of devices. Unset: the first that works.
};
inline constexpr Devices Devices::kAny{.allows_software = true};

/// A headless OpenGL 4.5 core context. It is current on the thread that makes it, where it must
/// also be used and destroyed: GL calls from another thread silently do nothing.
class Context {
 public:
  /// Throws GpuError with the reason that each device was rejected.
  explicit Context(Devices devices);

  /// The driver's name for the device.
  [[nodiscard]] const std::string& renderer() const { return renderer_; }
  [[nodiscard]] bool is_hardware() const;

 private:
  /// Releases and destroys an EGL context.
  struct Close {
    void* display;
    void operator()(void* context) const;
  };

  void open(void* device);

  std::unique_ptr<void, Close> context_;
  std::string renderer_;
};

/// Throws GpuError, naming `action`, if the context is lost or a call has failed since the last
/// check.
void check_errors(std::string_view action);

}  // namespace skulk::gl
