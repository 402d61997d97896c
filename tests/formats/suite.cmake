target_compile_definitions(${suite} PRIVATE VERSION_1_FITS="${CMAKE_CURRENT_LIST_DIR}/version-1")
