#include "server/gpu/backend.hpp"

#include <spdlog/spdlog.h>

#include <chrono>
#include <string_view>
#include <utility>

#include "server/engine/core/error.hpp"
#include "server/engine/visibility/cpu_renderer.hpp"
#include "server/gpu/auto_renderer.hpp"
#include "server/gpu/recovering_renderer.hpp"

namespace skulk {
namespace {

class TimedRenderer final : public Renderer {
 public:
  TimedRenderer(std::shared_ptr<Renderer> inner, std::function<void(double)> drew)
      : inner_(std::move(inner)), drew_(std::move(drew)) {}

  void draw(std::span<const Fan> fans, MapCanvas& canvas) override {
    const auto start = std::chrono::steady_clock::now();
    inner_->draw(fans, canvas);
    drew_(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }

  [[nodiscard]] std::uint64_t generation() const override { return inner_->generation(); }
  [[nodiscard]] std::string description() const override { return inner_->description(); }

 private:
  std::shared_ptr<Renderer> inner_;
  std::function<void(double)> drew_;
};

std::shared_ptr<Renderer> picked(std::shared_ptr<Renderer> renderer, std::string_view reason) {
  spdlog::info("back end {}: {}", renderer->description(), reason);
  return renderer;
}

std::shared_ptr<Renderer> pick(Backend backend, std::optional<std::size_t> gpu,
                               const std::function<void()>& gl_failed) {
  if (backend == Backend::kCpu) return picked(std::make_shared<CpuRenderer>(), "as asked");
  try {
    const auto gl =
        std::make_shared<RecoveringRenderer>(gl::Devices{backend == Backend::kGl, gpu}, gl_failed);
    if (backend == Backend::kGl) return picked(gl, "as asked");
    const bool draws_alike = draws_like_the_cpu(*gl);
    if (gl->generation() != 0) throw GpuError("it failed to draw a trial map");
    if (!draws_alike) throw GpuError(gl->description() + " rounds differently from the CPU");
    return picked(std::make_shared<AutoRenderer>(gl), "it is hardware");
  } catch (const GpuError& error) {
    if (backend == Backend::kAuto && !gpu) {
      return picked(std::make_shared<CpuRenderer>(),
                    fmt::format("no hardware OpenGL ({})", error.what()));
    }
    throw GpuError(fmt::format(
        "the {} back end has no usable OpenGL: {}. Install a driver for EGL, or use the cpu one",
        backend == Backend::kGl ? "gl" : "gpu", error.what()));
  }
}

}  // namespace

std::shared_ptr<Renderer> make_renderer(Backend backend, const RenderEvents& events,
                                        std::optional<std::size_t> gpu) {
  std::shared_ptr<Renderer> renderer = pick(backend, gpu, events.gl_failed);
  if (!events.drew) return renderer;
  return std::make_shared<TimedRenderer>(std::move(renderer), events.drew);
}

}  // namespace skulk
