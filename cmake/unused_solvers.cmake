# A static Ceres refers to SuiteSparse and LAPACK from its least-squares solvers, which divfit never
# runs. Loading them would cost every program 4 ms, and OpenBLAS would start threads that spin. So
# those names are defined here, privately, and the linker leaves the libraries out.
get_target_property(ceres_type Ceres::ceres TYPE)
if(ceres_type STREQUAL "STATIC_LIBRARY")
  get_target_property(ceres_archive Ceres::ceres LOCATION)
  execute_process(COMMAND ${CMAKE_NM} --undefined-only --format=just-symbols ${ceres_archive}
                  OUTPUT_VARIABLE names ERROR_QUIET)
  string(REPLACE "\n" ";" names "${names}")
  list(FILTER names INCLUDE REGEX "^(cholmod_.*|cs_di_.*|_Z13SuiteSparseQR.*|d[a-z]+_)$")
  list(REMOVE_DUPLICATES names)
  set(definitions "typedef int not_empty;")
  foreach(name IN LISTS names)
    string(APPEND definitions "\nvoid ${name}(void) { __builtin_trap(); }")
  endforeach()
  file(CONFIGURE OUTPUT unused_solvers.c CONTENT "@definitions@\n" @ONLY)
  target_sources(divfit PRIVATE ${PROJECT_BINARY_DIR}/unused_solvers.c)
endif()
