#pragma once

#include "server/engine/visibility/renderer.hpp"

namespace skulk {

/// Draws with vector instructions, one band of tiles to a thread. AVX2 is used where the processor
/// has it, and gives the same map as the baseline instructions.
class CpuRenderer final : public Renderer {
 public:
  enum class Instructions { kBest, kBaseline };

  explicit CpuRenderer(Instructions instructions = Instructions::kBest);

  void draw(std::span<const Fan> fans, MapCanvas& canvas) override;
  [[nodiscard]] std::string description() const override;

 private:
  bool avx2_;
};

}  // namespace skulk
