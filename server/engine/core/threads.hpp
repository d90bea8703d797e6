#pragma once

#include <chrono>
#include <future>
#include <list>
#include <utility>

namespace skulk {

/// Threads that end by themselves. Destroying the list joins them.
using Threads = std::list<std::future<void>>;

/// Starts `body` on a new thread, which inherits the caller's priority. Forgets the ended threads.
template <typename Body>
void add_thread(Threads& threads, Body body) {
  threads.remove_if([](const std::future<void>& thread) {
    return thread.wait_for(std::chrono::seconds()) == std::future_status::ready;
  });
  threads.push_back(std::async(std::launch::async, std::move(body)));
}

}  // namespace skulk
