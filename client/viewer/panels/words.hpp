#pragma once

#include <string>

#include "skulk/v1/crowd.pb.h"
#include "skulk/v1/mind.pb.h"
#include "skulk/v1/path.pb.h"
#include "skulk/v1/visibility.pb.h"

/// What the service says, for people.
namespace skulk::viewer {

[[nodiscard]] std::string words_for(v1::AgentStatus status);
[[nodiscard]] std::string words_for(const v1::Path& path);
[[nodiscard]] std::string words_for(const v1::Event& event);

/// These two may take several lines.
[[nodiscard]] std::string words_for(const v1::Mind& mind);
[[nodiscard]] std::string words_for(const v1::PointVisibility& point);

}  // namespace skulk::viewer
