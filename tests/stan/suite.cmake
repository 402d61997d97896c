add_library(bridgestan_mock MODULE ${CMAKE_CURRENT_LIST_DIR}/bridgestan_mock.c)
target_link_libraries(bridgestan_mock PRIVATE m)
add_dependencies(${suite} bridgestan_mock)
target_compile_definitions(${suite} PRIVATE
  BRIDGESTAN_MOCK="$<TARGET_FILE:bridgestan_mock>" DIVFIT_LIBRARY="$<TARGET_FILE:divfit>"
  STAN_PROGRAMS="${PROJECT_SOURCE_DIR}/tests/models/stan")
