#include "lib/core/parallel.hpp"

#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include "lib/core/checks.hpp"

namespace divfit {

void with_threads(int threads, const std::function<void()>& work) {
  if (threads < 0) reject("options: threads is {}, but must be 0 (all) or more", threads);
  if (threads == 0) return work();
  // TBB prints a warning when asked for more threads than there are cores.
  tbb::task_arena(std::min(threads, tbb::info::default_concurrency())).execute(work);
}

void parallel_for(std::ptrdiff_t count, const std::function<void(std::ptrdiff_t)>& task) {
  if (count == 1) return task(0);
  // Isolation keeps a waiting thread from starting an outer task while it holds scratch space.
  tbb::this_task_arena::isolate([&] { tbb::parallel_for(std::ptrdiff_t{0}, count, task); });
}

}  // namespace divfit
