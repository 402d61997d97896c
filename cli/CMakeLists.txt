find_package(CLI11 REQUIRED CONFIG)
find_package(FastFloat REQUIRED CONFIG)
find_package(Iconv REQUIRED)

# The readers stand apart, so that tests can call them.
add_library(divfit_input STATIC)
divfit_add_sources(divfit_input ${CMAKE_CURRENT_SOURCE_DIR}/input)
target_include_directories(divfit_input PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(divfit_input PUBLIC divfit::divfit fmt::fmt FastFloat::fast_float
                      PRIVATE Iconv::Iconv TBB::tbb)
divfit_configure(divfit_input)

add_executable(divfit_command main.cpp highway_timer.cpp)
target_link_options(divfit_command PRIVATE
                    LINKER:--export-dynamic-symbol=_ZN3hwy8platform15TimerResolutionEv)
divfit_add_sources(divfit_command ${CMAKE_CURRENT_SOURCE_DIR}/commands)
divfit_add_sources(divfit_command ${CMAKE_CURRENT_SOURCE_DIR}/output)
set_target_properties(divfit_command PROPERTIES OUTPUT_NAME divfit EXPORT_NAME command)
target_link_libraries(divfit_command PRIVATE divfit_input CLI11::CLI11)
set_source_files_properties(commands/command_line.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                            COMPILE_DEFINITIONS DIVFIT_VERSION="${PROJECT_VERSION}"
                            # CLI11 is large, and runs once.
                            COMPILE_OPTIONS -O1)
divfit_configure(divfit_command)
