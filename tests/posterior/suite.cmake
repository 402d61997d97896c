target_link_libraries(${suite} PRIVATE divfit_test_models)
