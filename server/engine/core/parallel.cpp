#include "server/engine/core/parallel.hpp"

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>

namespace skulk {

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& body) {
  if (count == 1) {
    body(0);
  } else {
    tbb::parallel_for(std::size_t{0}, count, body);
  }
}

ThreadLimit::ThreadLimit(std::size_t threads)
    : control_(std::make_shared<tbb::global_control>(tbb::global_control::max_allowed_parallelism,
                                                     threads)) {}

}  // namespace skulk
