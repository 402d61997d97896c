# The compilers and language standards that divfit is written for.
set(least_GNU 16)
set(least_Clang 22)
set(least ${least_${CMAKE_CXX_COMPILER_ID}})
if(least AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS least)
  message(FATAL_ERROR "divfit needs GCC ${least_GNU} or Clang ${least_Clang}, but ${CMAKE_CXX_COMPILER} "
                      "is version ${CMAKE_CXX_COMPILER_VERSION}. Set CXX, or use environment.yml.")
endif()

set(CMAKE_C_STANDARD 23)
# There are no modules, and a scanned file cannot join a unity build.
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
