// Uninitialised arrays that may be large. Touching fresh memory one small page at a time can take
// longer than the work done in it, so these ask Linux for huge pages.
#pragma once

#include <sys/mman.h>

#include <cstdint>

#include "divfit/core/arrays.hpp"

namespace divfit {

template <class Array = Matrix>
Array large_array(Index rows, Index columns = 1) {
  Array array(rows, columns);
#ifdef MADV_HUGEPAGE
  constexpr std::uintptr_t page = 4096;
  const std::size_t bytes = array.size() * sizeof(double);
  if (bytes >= std::size_t{4} << 20) {
    auto* start = reinterpret_cast<char*>(array.data());
    madvise(start + page - reinterpret_cast<std::uintptr_t>(start) % page, bytes - 2 * page,
            MADV_HUGEPAGE);
  }
#endif
  return array;
}

// Call this before work that makes and drops many arrays of middling size. Until it has seen a
// larger one, glibc returns each to the system, and the page faults can take half of the time. The
// first array here shows it one; the second then comes from the heap, and leaves huge pages there.
inline void expect_many_temporaries() {
  for (const Index megabytes : {31, 30}) large_array<Vector>(megabytes << 17);
}

}  // namespace divfit
