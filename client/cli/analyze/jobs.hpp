#pragma once

#include <cstddef>
#include <functional>
#include <vector>

namespace skulk::cli::analysis {

using Job = std::function<void()>;

/// Runs the jobs on `threads` threads, and shows a progress bar. Once a job throws, no more are
/// started, and the exception is rethrown. An interrupt waits for the running jobs to clean up.
void run_jobs(const std::vector<Job>& jobs, std::size_t threads);

}  // namespace skulk::cli::analysis
