// Threads. Work is cut into blocks that depend only on its size, and partial results are added in
// block order, so no result depends on the number of threads.
#pragma once

#include <cstddef>
#include <functional>
#include <type_traits>
#include <vector>

namespace divfit {

// Runs `work` on at most `threads` threads; 0 leaves the limit as it is.
void with_threads(int threads, const std::function<void()>& work);

// Calls task(0), …, task(count − 1), on several threads if count > 1.
void parallel_for(std::ptrdiff_t count, const std::function<void(std::ptrdiff_t)>& task);

// Calls body(begin, size) on each block of [0, count). A block should take 20 µs or more.
template <class Body>
void for_blocks(std::ptrdiff_t count, std::ptrdiff_t block, const Body& body) {
  if (count <= block) return body(std::ptrdiff_t{0}, count);
  parallel_for((count + block - 1) / block, [&](std::ptrdiff_t index) {
    body(index * block, std::min(block, count - index * block));
  });
}

// The sum of body(begin, size) over the blocks of [0, count).
template <class Body>
auto sum_blocks(std::ptrdiff_t count, std::ptrdiff_t block, const Body& body) {
  if (count <= block) return body(std::ptrdiff_t{0}, count);
  using Sum = std::invoke_result_t<Body, std::ptrdiff_t, std::ptrdiff_t>;
  std::vector<Sum> parts((count + block - 1) / block);
  for_blocks(count, block, [&](std::ptrdiff_t begin, std::ptrdiff_t size) {
    parts[begin / block] = body(begin, size);
  });
  Sum total = std::move(parts.front());
  for (std::size_t index = 1; index < parts.size(); ++index) total += parts[index];
  return total;
}

}  // namespace divfit
