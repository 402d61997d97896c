cmake_minimum_required(VERSION 3.22)
project(divfit VERSION 0.1.0 DESCRIPTION "Fit distributions by minimising a divergence"
        LANGUAGES C CXX)

option(DIVFIT_BUILD_CLI "Build the divfit command" ${PROJECT_IS_TOP_LEVEL})
option(DIVFIT_BUILD_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(DIVFIT_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(DIVFIT_BUILD_BENCHMARKS "Build the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(DIVFIT_UNITY "Compile each folder as one unit, which shares Eigen's templates" ON)
option(DIVFIT_WARNINGS_AS_ERRORS "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
endif()

include(GNUInstallDirs)
include(cmake/dependencies.cmake)
include(cmake/targets.cmake)

# A shared library with a version script keeps our and Ceres' copies of Eigen's allocator apart
# from the user's, which differs under AVX or AddressSanitizer.
add_library(divfit SHARED)
add_library(divfit::divfit ALIAS divfit)
set_target_properties(divfit PROPERTIES VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_compile_features(divfit PUBLIC cxx_std_20)
target_link_libraries(divfit PUBLIC Eigen3::Eigen PRIVATE $<BUILD_INTERFACE:divfit_internals>)
target_link_options(divfit PRIVATE "LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map"
                    LINKER:-Bsymbolic-functions LINKER:--gc-sections LINKER:--as-needed)
target_compile_options(divfit PRIVATE -fno-semantic-interposition -fno-math-errno)
divfit_configure(divfit)
add_subdirectory(lib)
add_subdirectory(solvers)

if(DIVFIT_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
if(DIVFIT_BUILD_TESTS OR DIVFIT_BUILD_BENCHMARKS)
  add_subdirectory(tests/models)
endif()
if(DIVFIT_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(DIVFIT_BUILD_BENCHMARKS)
  add_subdirectory(tests/benchmarks)
endif()
