find_package(benchmark REQUIRED CONFIG)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(benchmark_${name} ${source})
  target_link_libraries(benchmark_${name} PRIVATE divfit::divfit divfit_internals
                        divfit_test_models benchmark::benchmark)
  divfit_configure(benchmark_${name})
endforeach()
