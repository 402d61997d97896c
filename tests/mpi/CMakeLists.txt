add_executable(mpi_tests sharded_fits.cpp)
target_include_directories(mpi_tests PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(mpi_tests PRIVATE divfit::mpi GTest::gmock)
target_compile_options(mpi_tests PRIVATE -O1)
divfit_configure(mpi_tests)

foreach(ranks 1 2 4)
  add_test(NAME Sharded.${ranks}_ranks
           COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks} $<TARGET_FILE:mpi_tests>)
  # Open MPI otherwise refuses root and more ranks than cores. Ranks talk through shared memory.
  # It also leaks at exit, which is not ours to report.
  set_tests_properties(Sharded.${ranks}_ranks PROPERTIES TIMEOUT 300 RUN_SERIAL ON ENVIRONMENT
    "OMPI_ALLOW_RUN_AS_ROOT=1;OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1;OMPI_MCA_rmaps_base_oversubscribe=1;PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe;OMPI_MCA_btl=self,vader;OMPI_MCA_oob_tcp_if_include=lo;ASAN_OPTIONS=detect_leaks=0")
endforeach()
