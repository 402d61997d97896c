find_package(GTest REQUIRED CONFIG)
include(GoogleTest)

# Each folder that holds *_test.cpp files becomes the program <folder>_tests. A folder that needs
# more than the library says so in its own suite.cmake, where ${suite} names the program.
file(GLOB test_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cpp)
list(TRANSFORM test_files REPLACE "/.*" "" OUTPUT_VARIABLE folders)
list(REMOVE_DUPLICATES folders)
foreach(folder IN LISTS folders)
  set(suite ${folder}_tests)
  add_executable(${suite})
  divfit_add_sources(${suite} ${CMAKE_CURRENT_SOURCE_DIR}/${folder})
  target_link_libraries(${suite} PRIVATE divfit::divfit divfit_internals GTest::gmock_main)
  divfit_configure(${suite})
  # Tests spend their time in the library, so light optimisation only shortens the build.
  target_compile_options(${suite} PRIVATE -O1)
  include(${folder}/suite.cmake OPTIONAL)
  gtest_discover_tests(${suite} DISCOVERY_MODE PRE_TEST)
endforeach()

add_subdirectory(docs)
if(TARGET divfit::mpi)
  add_subdirectory(mpi)
endif()
