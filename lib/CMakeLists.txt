target_include_directories(divfit PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
divfit_add_sources(divfit ${CMAKE_CURRENT_SOURCE_DIR})
include(stan/embed.cmake)
