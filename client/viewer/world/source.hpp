#pragma once

#include <optional>

#include "client/session/session.hpp"
#include "client/viewer/world/document.hpp"
#include "client/viewer/world/scene.hpp"

namespace skulk::viewer {

/// The environment that is looked at: a server's own for --env, or else one made from a scenario.
/// What calls the service throws sdk::Error.
class Source {
 public:
  /// Makes no call. The scenario is empty for --env.
  Source(SessionOptions options, v1::Scenario scenario);

  /// Opens it if need be. That of a server is followed through restarts, and never restored.
  [[nodiscard]] const sdk::Environment& environment();

  [[nodiscard]] bool is_own() const { return document_.has_value(); }

  /// The scenario takes it only if the service does.
  void edit(Edit edit, const sdk::CallOptions& options);

  /// Its own environment is made anew from the edited scenario, when it is next asked for.
  void restart();

  /// Takes back an edit to the scenario, as from the next restart. False if there is none.
  bool undo();

  /// The edited scenario, or a server's environment as `scene` has it.
  [[nodiscard]] v1::Scenario scenario(const Scene& scene) const;

 private:
  SessionOptions options_;
  std::optional<Document> document_;
  std::optional<Session> session_;
  std::optional<sdk::Environment> environment_;
};

}  // namespace skulk::viewer
