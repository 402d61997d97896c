# The posteriors that the tests and the benchmarks share.
find_package(nlohmann_json REQUIRED CONFIG)
add_library(divfit_test_models STATIC EXCLUDE_FROM_ALL)
divfit_add_sources(divfit_test_models ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(divfit_test_models PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(divfit_test_models PRIVATE
                           DIVFIT_STAN_PROGRAMS="${CMAKE_CURRENT_SOURCE_DIR}/stan")
target_link_libraries(divfit_test_models PUBLIC divfit::divfit PRIVATE nlohmann_json::nlohmann_json)
divfit_configure(divfit_test_models)
