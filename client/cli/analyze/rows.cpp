#include "client/cli/analyze/rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string>

#include "client/cli/figures.hpp"
#include "client/cli/output.hpp"
#include "client/cli/table.hpp"
#include "client/levels/json.hpp"

namespace skulk::cli::analysis {
namespace {

/// The fraction of a row's attempts with each outcome, and the times of its successes.
struct Rates {
  explicit Rates(const std::vector<Attempt>& attempts) {
    const auto fraction = [&](const auto& value, const auto& part) {
      return static_cast<double>(std::ranges::count(attempts, value, part)) / attempts.size();
    };
    success = fraction(Outcome::kSuccess, &Attempt::outcome);
    detected =
        fraction(true, [](const Attempt& attempt) { return attempt.detected_at.has_value(); });
    caught = fraction(Outcome::kCaught, &Attempt::outcome);
    timed_out = fraction(Outcome::kTimedOut, &Attempt::outcome);
    std::vector<double> times;
    for (const Attempt& attempt : attempts) {
      if (attempt.outcome == Outcome::kSuccess) times.push_back(attempt.seconds);
    }
    if (!times.empty()) seconds = figures_of(std::move(times));
  }

  double success, detected, caught, timed_out;
  std::optional<Figures> seconds;
};

std::string row_name(const Row& row) {
  return row.risk ? fmt::format("risk_loving {}", *row.risk) : "shortest";
}

const char* outcome_name(Outcome outcome) {
  if (outcome == Outcome::kSuccess) return "success";
  return outcome == Outcome::kCaught ? "caught" : "timed_out";
}

std::string attempt_json(const Attempt& attempt) {
  std::string text =
      fmt::format(R"({{"seed":{},"head_start":{},"outcome":"{}","seconds":{},"detected":{})",
                  attempt.seed, attempt.head_start, outcome_name(attempt.outcome), attempt.seconds,
                  attempt.detected_at.has_value());
  if (attempt.detected_at) text += R"(,"detected_at":)" + to_json(*attempt.detected_at);
  if (attempt.caught_at) text += R"(,"caught_at":)" + to_json(*attempt.caught_at);
  return text + '}';
}

std::string row_json(const Row& row) {
  const Rates rates(row.attempts);
  std::string text = fmt::format(R"({{"name":"{}")", row_name(row));
  if (row.risk) text += fmt::format(R"(,"risk_loving":{})", *row.risk);
  text += fmt::format(R"(,"success":{},"detected":{},"caught":{},"timed_out":{})", rates.success,
                      rates.detected, rates.caught, rates.timed_out);
  if (rates.seconds) {
    text += fmt::format(R"(,"seconds":{{"mean":{},"median":{}}})", rates.seconds->mean,
                        rates.seconds->median);
  }
  std::vector<std::string> attempts(row.attempts.size());
  std::ranges::transform(row.attempts, attempts.begin(), attempt_json);
  return fmt::format(R"({},"attempts":[{}]}})", text, fmt::join(attempts, ","));
}

}  // namespace

void print_rows(const std::vector<Row>& rows, bool json) {
  if (json) {
    std::vector<std::string> texts(rows.size());
    std::ranges::transform(rows, texts.begin(), row_json);
    return print_line(fmt::format(R"({{"rows":[{}]}})", fmt::join(texts, ",")));
  }
  const auto percent = [](double fraction) { return fmt::format("{:.1f}%", 100 * fraction); };
  const auto time = [](const Rates& rates, double Figures::*figure) {
    return rates.seconds ? fmt::format("{:.1f} s", *rates.seconds.*figure) : "-";
  };
  Table table({"INFILTRATOR", ">ATTEMPTS", ">SUCCESS", ">DETECTED", ">CAUGHT", ">TIMED OUT",
               ">MEAN TIME", ">MEDIAN TIME"});
  for (const Row& row : rows) {
    const Rates rates(row.attempts);
    table.add({row_name(row), std::to_string(row.attempts.size()), percent(rates.success),
               percent(rates.detected), percent(rates.caught), percent(rates.timed_out),
               time(rates, &Figures::mean), time(rates, &Figures::median)});
  }
  table.print();
}

}  // namespace skulk::cli::analysis
