#pragma once

#include <cstddef>
#include <functional>
#include <vector>

namespace skulk::cli::analysis {

using Job = std::function<void()>;

/// Runs each job on one of so many threads, and shows a progress bar. Once one has thrown no more
/// are begun, and that is thrown. An interrupt waits for those that have begun to tidy up.
void run_jobs(const std::vector<Job>& jobs, std::size_t threads);

}  // namespace skulk::cli::analysis
