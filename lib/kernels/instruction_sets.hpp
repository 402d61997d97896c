// Included first by every kernel. Leaves AVX-512, AVX2, NEON and the portable fallback, since each
// further instruction set costs build time and few machines would choose it.
#pragma once

#define HWY_DISABLED_TARGETS \
  ((~(HWY_AVX3 | HWY_AVX2) & ((1LL << 15) - 1)) | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
