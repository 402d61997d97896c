// As it loads, Highway 1.0 spends 3 ms calibrating a timer for its own benchmarks: a third of a
// short run. The command never uses that timer, so this definition takes the place of Highway's.
#include <cstdint>

namespace hwy::platform {

std::uint64_t TimerResolution() { return 1; }

}  // namespace hwy::platform
