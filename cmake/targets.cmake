# Settings shared by every target of ours.
function(divfit_configure target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wno-sign-compare
                         -Wno-missing-field-initializers
                         $<$<BOOL:${DIVFIT_WARNINGS_AS_ERRORS}>:-Werror>)
  # GCC reports the branches of Eigen's vectorised loops that it cannot prove unreachable.
  target_compile_options(${target} PRIVATE "$<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized;-Wno-array-bounds;-Wno-stringop-overflow;-Wno-stringop-overread>")
  # The hot loops are vectorised by hand, so -O3 would only lengthen the build.
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O2>)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF UNITY_BUILD ${DIVFIT_UNITY}
                        UNITY_BUILD_MODE GROUP)
endfunction()

# Adds the source files under `folder` to `target`, one unity group for each subfolder.
# A Highway kernel (*_kernel.cpp) includes itself once for each instruction set, so it stands alone.
function(divfit_add_sources target folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  target_sources(${target} PRIVATE ${sources})
  list(FILTER sources EXCLUDE REGEX "_kernel\\.cpp$")
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH parent)
    cmake_path(RELATIVE_PATH parent BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    string(MAKE_C_IDENTIFIER ${parent} group)
    set_source_files_properties(${source} TARGET_DIRECTORY ${target} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()
