# Every dependency comes from the system's package manager.
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(Ceres 2.1 REQUIRED)
find_path(DIVFIT_JET_INCLUDE_DIR ceres/jet.h REQUIRED)
find_package(Boost 1.74 REQUIRED CONFIG)
find_package(TBB REQUIRED CONFIG)
find_package(fmt REQUIRED CONFIG)
find_package(nlohmann_json 3.11 REQUIRED CONFIG)
find_package(PkgConfig REQUIRED)
pkg_check_modules(divfit_highway REQUIRED IMPORTED_TARGET libhwy libhwy-contrib)

# What the library's own sources, and tests of its private parts, compile against.
add_library(divfit_internals INTERFACE)
target_include_directories(divfit_internals INTERFACE ${PROJECT_SOURCE_DIR})
target_link_libraries(divfit_internals INTERFACE
  Boost::headers Ceres::ceres fmt::fmt nlohmann_json::nlohmann_json PkgConfig::divfit_highway TBB::tbb)
