#include "server/gpu/backend.hpp"

#include <gmock/gmock.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include <cstdlib>
#include <iostream>

#include "server/engine/core/error.hpp"
#include "server/engine/visibility/renderer.hpp"
#include "server/gl/context.hpp"
#include "server/gl/program.hpp"

namespace skulk {
namespace {

using testing::ExitedWithCode;
using testing::HasSubstr;
using testing::StartsWith;
using testing::ThrowsMessage;

/// For a process of its own, as EGL looks for its drivers only once. Exits with 1 on a GpuError.
[[noreturn]] void pick_without_drivers(Backend backend) {
  setenv("__EGL_VENDOR_LIBRARY_FILENAMES", "", 1);
  spdlog::set_default_logger(spdlog::stderr_logger_mt("test"));
  try {
    const auto renderer = make_renderer(backend);
  } catch (const GpuError& error) {
    std::cerr << error.what() << '\n';
    std::_Exit(1);
  }
  std::_Exit(0);
}

TEST(MakeRenderer, GivesTheBackEndThatIsAskedFor) {
  EXPECT_THAT(make_renderer(Backend::kGl)->description(), StartsWith("gl ("));
  EXPECT_THAT(make_renderer(Backend::kCpu)->description(), StartsWith("cpu"));
}

TEST(MakeRenderer, PicksGlByItselfOnlyOnHardware) {
  const bool hardware = gl::Context(gl::Devices::kAny).is_hardware();

  const std::string picked = make_renderer(Backend::kAuto)->description();

  EXPECT_THAT(picked, StartsWith(hardware ? "gl" : "cpu"));
  EXPECT_THAT(picked, testing::Not(HasSubstr("llvmpipe")));
}

TEST(MakeRenderer, RefusesASoftwareRendererAsAGpu) {
  if (gl::Context(gl::Devices::kAny).is_hardware()) {
    EXPECT_THAT(make_renderer(Backend::kGpu)->description(), StartsWith("gl"));
    return;
  }
  const auto refused = ThrowsMessage<GpuError>(HasSubstr("EGL device 0 is a software renderer"));
  EXPECT_THAT([] { return make_renderer(Backend::kGpu); }, refused);
  EXPECT_THAT([] { return make_renderer(Backend::kAuto, {}, 0); }, refused);
  EXPECT_THAT(make_renderer(Backend::kGl, {}, 0)->description(), HasSubstr("llvmpipe"));
}

TEST(MakeRenderer, NamesADeviceThatIsNotThere) {
  EXPECT_THAT([] { return make_renderer(Backend::kGl, {}, 63); },
              ThrowsMessage<GpuError>(HasSubstr("EGL has no device 63")));
}

TEST(MakeRenderer, WithoutGlFailsIfAskedForItAndOtherwiseSaysWhyItPicksTheCpu) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");

  EXPECT_EXIT(pick_without_drivers(Backend::kGl), ExitedWithCode(1), "no usable OpenGL: .*EGL");
  EXPECT_EXIT(pick_without_drivers(Backend::kAuto), ExitedWithCode(0), "cpu.*no hardware OpenGL");
}

TEST(Gl, NamesAShaderThatDoesNotCompile) {
  const gl::Context context(gl::Devices::kAny);
  const auto link = [] { return gl::link_program({{"bad.vert", GL_VERTEX_SHADER, "nonsense"}}); };

  EXPECT_THAT(link, ThrowsMessage<GpuError>(HasSubstr("bad.vert")));
}

TEST(Gl, ReportsAFailedCallOnce) {
  const gl::Context context(gl::Devices::kAny);
  glViewport(0, 0, -1, -1);

  EXPECT_THAT([] { gl::check_errors("look"); }, ThrowsMessage<GpuError>(HasSubstr("cannot look")));
  EXPECT_NO_THROW(gl::check_errors("look again"));
}

}  // namespace
}  // namespace skulk
