#include "tests/divergences/support.hpp"

#include <hwy/targets.h>

namespace divfit {

void on_each_instruction_set(const std::function<void()>& test) {
  const std::int64_t supported = hwy::SupportedTargets();
  // At SSE4 our kernels fall back to portable code, while Highway's sort, which has none, still
  // runs.
  for (const std::int64_t target :
       std::initializer_list<std::int64_t>{HWY_AVX3, HWY_AVX2, HWY_SSE4, HWY_NEON}) {
    if ((supported & target) == 0) continue;
    SCOPED_TRACE(hwy::TargetName(target));
    // Better instruction sets have lower bits.
    hwy::SetSupportedTargetsForTest(supported & -target);
    test();
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace divfit
