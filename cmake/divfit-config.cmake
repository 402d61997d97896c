# find_package(divfit) gives the target divfit::divfit.
include(CMakeFindDependencyMacro)
find_dependency(Eigen3 NO_MODULE)
# Models are differentiated by Ceres' Jets, which need only its headers.
find_path(DIVFIT_JET_INCLUDE_DIR ceres/jet.h REQUIRED)

include(${CMAKE_CURRENT_LIST_DIR}/divfit-targets.cmake)
target_include_directories(divfit::divfit INTERFACE ${DIVFIT_JET_INCLUDE_DIR})
if(CMAKE_C_COMPILER_LOADED)
  include(${CMAKE_CURRENT_LIST_DIR}/mpi.cmake)
endif()
