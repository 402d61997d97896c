target_link_libraries(${suite} PRIVATE divfit_input)
add_dependencies(${suite} divfit_command bridgestan_mock)
target_compile_definitions(${suite} PRIVATE
  DIVFIT_COMMAND="$<TARGET_FILE:divfit_command>" BRIDGESTAN_MOCK="$<TARGET_FILE:bridgestan_mock>"
  STAN_PROGRAMS="${PROJECT_SOURCE_DIR}/tests/models/stan")
