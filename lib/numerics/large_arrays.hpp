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

}  // namespace divfit
