#include "client/viewer/world/feed.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <system_error>
#include <utility>

#include "client/levels/scenario_file.hpp"
#include "client/levels/text.hpp"

namespace skulk::viewer {
namespace {

/// As in `skulk simulate`, so that both show the same run.
constexpr double kStepsPerSecond = 30;
constexpr int kMostStepsBehind = 4;

constexpr std::chrono::milliseconds kPollEvery{33};
constexpr std::chrono::milliseconds kRetryEvery{500};

}  // namespace

Feed::Feed(const SessionOptions& options, v1::Scenario scenario, Wishes wishes,
           std::vector<Command> commands, std::function<void()> published)
    : source_(options, std::move(scenario)),
      published_(std::move(published)),
      wishes_(std::move(wishes)),
      commands_(std::move(commands)),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

void Feed::wish(const Wishes& wishes) {
  const std::scoped_lock lock(mutex_);
  wishes_ = wishes;
  news_ = true;
  woken_.notify_all();
}

void Feed::send(Command command) {
  const std::scoped_lock lock(mutex_);
  const Edit* const edit = std::get_if<Edit>(&command);
  const Edit* const last = commands_.empty() ? nullptr : std::get_if<Edit>(&commands_.back());
  if (edit != nullptr && last != nullptr && edit->replaces(*last)) commands_.pop_back();
  commands_.push_back(std::move(command));
  news_ = busy_ = true;
  woken_.notify_all();
}

void Feed::finish(sdk::Seconds patience) {
  std::unique_lock lock(mutex_);
  woken_.wait_for(lock, patience, [&] { return !busy_; });
}

std::shared_ptr<const Scene> Feed::scene() const {
  const std::scoped_lock lock(mutex_);
  return scene_;
}

void Feed::run(const std::stop_token& stop) {
  calls_.stop = stop;
  Clock::time_point due = Clock::now();
  while (!draft_.failure) {
    std::unique_lock lock(mutex_);
    busy_ = !commands_.empty();
    woken_.notify_all();
    woken_.wait_until(lock, stop, due, [&] { return news_; });
    if (stop.stop_requested()) return;
    news_ = false;
    const Wishes wishes = wishes_;
    std::vector<Command> commands = std::exchange(commands_, {});
    lock.unlock();

    due = Clock::now() + kPollEvery;
    try {
      serve(std::move(commands), wishes);
      if (wishes.pace > 0) due = std::min(due, next_step_);
    } catch (const sdk::Error& error) {
      endure(error);
      due = Clock::now() + kRetryEvery;
    } catch (const std::exception&) {
      draft_.failure = std::current_exception();
      publish();
    }
  }
}

void Feed::serve(std::vector<Command> commands, const Wishes& wishes) {
  for (Command& command : commands) {
    try {
      std::visit([&](auto& given) { obey(std::move(given)); }, command);
    } catch (const sdk::Error& error) {
      if (!draft_.open()) throw;
      draft_.tell(fmt::format("Not done: {}", error.what()));
    }
  }
  if (!commands.empty() && !draft_.trouble.empty()) publish();

  play(wishes.pace);
  const bool recovered = !std::exchange(draft_.trouble, "").empty();
  if (survey().read_essentials(wishes) || recovered || !commands.empty()) {
    draft_.complete = false;
    publish();
  }
  if (survey().read_details(wishes)) publish();
}

void Feed::play(double pace) {
  const Clock::time_point now = Clock::now();
  if (pace == 0) next_step_ = now;
  if (pace == 0 || now < next_step_) return survey().step(0);
  const auto interval =
      std::chrono::duration_cast<Clock::duration>(sdk::Seconds(1 / kStepsPerSecond / pace));
  // Steps that are too slow to keep up must leave time to show them.
  next_step_ = std::max(next_step_, now - (kMostStepsBehind - 1) * interval);
  for (; next_step_ <= now && Clock::now() < now + kPollEvery; next_step_ += interval) {
    survey().step(1 / kStepsPerSecond);
  }
}

void Feed::endure(const sdk::Error& error) {
  if (!draft_.open()) draft_.failure = std::current_exception();
  const bool lost = error.code() == grpc::UNAVAILABLE || error.code() == grpc::DEADLINE_EXCEEDED;
  const std::string trouble = lost ? "The server is lost. Reconnecting..."
                                   : fmt::format("{}. Trying again...", error.what());
  if (error.code() == grpc::NOT_FOUND || error.code() == grpc::FAILED_PRECONDITION) forget();
  if (std::exchange(draft_.trouble, trouble) != trouble) publish();
}

void Feed::publish() {
  std::shared_ptr<const Scene> scene = std::make_shared<Scene>(draft_);
  {
    const std::scoped_lock lock(mutex_);
    scene_.swap(scene);
  }
  published_();
}

Survey& Feed::survey() {
  return survey_ ? *survey_ : survey_.emplace(source_.environment(), calls_, draft_);
}

void Feed::forget() {
  survey_.reset();
  source_.restart();
}

void Feed::obey(Edit edit) {
  const bool lasting = edit.lasting;
  survey().invalidate_members();
  source_.edit(std::move(edit), calls_);
  if (lasting) draft_.unsaved = source_.is_own();
}

void Feed::obey(Step step) {
  const double steps = std::max(1.0, std::round(step.seconds * kStepsPerSecond));
  for (int taken = 0; taken < steps; ++taken) survey().step(1 / kStepsPerSecond);
}

void Feed::obey(Restart /*restart*/) { forget(); }

void Feed::obey(Undo /*undo*/) {
  if (!source_.undo()) return draft_.tell("There is nothing to undo");
  forget();
  draft_.unsaved = true;
}

void Feed::obey(const Save& save) {
  if (!lower_case(save.file).ends_with(".json")) {  // A level's own file must not become one.
    return draft_.tell("Not saved: the name of a scenario ends in .json");
  }
  v1::Scenario scenario = source_.scenario(draft_);
  scenario.mutable_queries()->Assign(save.queries.begin(), save.queries.end());
  try {
    write_scenario(save.file, scenario);
    draft_.unsaved = false;
    draft_.tell(fmt::format("Saved {}", save.file));
  } catch (const std::system_error& error) {
    draft_.tell(fmt::format("Not saved: {}", error.what()));
  }
}

void Feed::obey(QueriesChanged /*change*/) { draft_.unsaved = source_.is_own(); }

}  // namespace skulk::viewer
