find_package(benchmark REQUIRED CONFIG)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(benchmark_${name} ${source})
  target_link_libraries(benchmark_${name} PRIVATE divfit::divfit divfit_internals
                        divfit_test_models benchmark::benchmark)
  divfit_configure(benchmark_${name})
endforeach()

if(DIVFIT_BUILD_CLI)
  target_link_libraries(benchmark_command PRIVATE divfit_input)
else()
  set_target_properties(benchmark_command PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

# A peer, tuned for this machine. The comparison leaves it out if it is not installed.
find_package(Armadillo QUIET)
find_package(OpenMP QUIET COMPONENTS CXX)
if(ARMADILLO_FOUND AND OpenMP_CXX_FOUND)
  add_executable(benchmark_armadillo EXCLUDE_FROM_ALL peers/armadillo.cpp)
  target_link_libraries(benchmark_armadillo PRIVATE divfit::divfit divfit_internals
                        ${ARMADILLO_LIBRARIES} OpenMP::OpenMP_CXX)
  target_compile_options(benchmark_armadillo PRIVATE -O3 -march=native)
endif()
