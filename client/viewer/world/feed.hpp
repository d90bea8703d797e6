#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <variant>
#include <vector>

#include "client/viewer/world/source.hpp"
#include "client/viewer/world/survey.hpp"

namespace skulk::viewer {

/// What the user can have done, besides an Edit.
struct Step {
  double seconds = 0;  ///< Taken 30 to a second, and at least once.
};
struct Restart {};
struct Undo {};
struct Save {
  std::string file;
  std::vector<v1::PathQuery> queries;
};
struct QueriesChanged {};

using Command = std::variant<Edit, Step, Restart, Undo, Save, QueriesChanged>;

/// Makes every call to the service, on a thread of its own.
class Feed {
 public:
  /// `published` is called on that thread, whenever there is a new scene.
  Feed(const SessionOptions& options, v1::Scenario scenario, Wishes wishes,
       std::vector<Command> commands, std::function<void()> published);

  void wish(const Wishes& wishes);

  /// Commands are carried out in order.
  void send(Command command);

  /// The one method that waits: until that is done, or for as long as its patience lasts.
  void finish(sdk::Seconds patience);

  [[nodiscard]] std::shared_ptr<const Scene> scene() const;

 private:
  void run(const std::stop_token& stop);
  void serve(std::vector<Command> commands, const Wishes& wishes);
  void play(double pace);
  void endure(const sdk::Error& error);
  void publish();
  Survey& survey();
  void forget();

  void obey(Edit edit);
  void obey(Step step);
  void obey(Restart restart);
  void obey(Undo undo);
  void obey(const Save& save);
  void obey(QueriesChanged change);

  // The thread's own.
  Source source_;
  sdk::CallOptions calls_;
  Scene draft_;
  std::optional<Survey> survey_;
  Clock::time_point next_step_;
  std::function<void()> published_;

  mutable std::mutex mutex_;
  std::condition_variable_any woken_;
  bool news_ = false;
  bool busy_ = false;  ///< A command is yet to be carried out.
  Wishes wishes_;
  std::vector<Command> commands_;
  std::shared_ptr<const Scene> scene_ = std::make_shared<Scene>();

  std::jthread thread_;  ///< Last, so that it ends before the rest.
};

}  // namespace skulk::viewer
