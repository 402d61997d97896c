// Ceres links OpenBLAS, which divfit never calls. As it loads, it starts a thread for each core
// that it may use, and these spin for a tenth of a second: half of a short run's processor time.
// So the process keeps to one core while its libraries load. OPENBLAS_NUM_THREADS cannot do this,
// since the C library resets the environment after the earliest code that we can run.
#include <sched.h>

namespace {

cpu_set_t allowed_cores;

// A sanitizer's runtime may not be ready yet.
[[gnu::no_sanitize_address]] void keep_to_one_core() {
  static cpu_set_t one_core;
  if (sched_getaffinity(0, sizeof allowed_cores, &allowed_cores) != 0) return;
  CPU_SET(sched_getcpu(), &one_core);
  sched_setaffinity(0, sizeof one_core, &one_core);
}

[[gnu::used, gnu::section(".preinit_array")]] void (*before_libraries)() = keep_to_one_core;

[[gnu::constructor]] void after_libraries() {
  sched_setaffinity(0, sizeof allowed_cores, &allowed_cores);
}

}  // namespace
