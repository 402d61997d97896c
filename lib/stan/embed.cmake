# Stan programs are compiled on the user's machine, so the library carries the adapter as text.
set(adapter ${CMAKE_CURRENT_LIST_DIR}/adapter)
file(READ ${adapter}/adapter.cc adapter_source)
file(READ ${adapter}/adapter.mk adapter_makefile)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
             ${adapter}/adapter.cc ${adapter}/adapter.mk)
configure_file(${adapter}/embedded.hpp.in generated/stan_adapter.hpp @ONLY)
target_include_directories(divfit PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_link_libraries(divfit PRIVATE ${CMAKE_DL_LIBS})
