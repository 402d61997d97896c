# A user's project, which takes divfit in each of the three ways.
cmake_minimum_required(VERSION 4.4)
project(consumer LANGUAGES CXX)

if(WAY STREQUAL fetch)
  include(FetchContent)
  FetchContent_Declare(divfit GIT_REPOSITORY ${URL} GIT_TAG main)
  FetchContent_MakeAvailable(divfit)
elseif(WAY STREQUAL subdirectory)
  # The folders that FetchContent used, so that the library is compiled only once.
  add_subdirectory(${PROJECT_BINARY_DIR}/_deps/divfit-src ${PROJECT_BINARY_DIR}/_deps/divfit-build)
else()
  find_package(divfit 0.1 REQUIRED)
endif()

add_executable(consumer table.cpp posterior.cpp)
target_link_libraries(consumer PRIVATE divfit::divfit)
