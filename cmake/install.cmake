# cmake --install, find_package(divfit) and CPack.
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/divfit)
# Dependencies outside the system's folders, such as conda's, must still be found once installed.
set_target_properties(divfit PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS divfit EXPORT divfit INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY lib/include/ solvers/include/ TYPE INCLUDE)
install(EXPORT divfit NAMESPACE divfit:: FILE divfit-targets.cmake DESTINATION ${package_folder})
write_basic_package_version_file(divfit-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/divfit-config.cmake cmake/mpi.cmake ${PROJECT_BINARY_DIR}/divfit-config-version.cmake
        DESTINATION ${package_folder})

if(DIVFIT_BUILD_CLI)
  file(RELATIVE_PATH to_library ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
  set_property(TARGET divfit_command APPEND PROPERTY INSTALL_RPATH $ORIGIN/${to_library})
  set_target_properties(divfit_command PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS divfit_command)
  if(PROJECT_IS_TOP_LEVEL)
    # CMake pads a path that it must rewrite with empty entries, which search the current folder.
    set_property(TARGET divfit_command APPEND PROPERTY INSTALL_RPATH $ORIGIN/../lib)
    set_target_properties(divfit divfit_command PROPERTIES BUILD_WITH_INSTALL_RPATH ON)
  endif()
endif()

if(PROJECT_IS_TOP_LEVEL)
  install(DIRECTORY docs/ TYPE DOC)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_SOURCE_GENERATOR TGZ)
  set(CPACK_SOURCE_IGNORE_FILES /\\.git/ /build/)
  set(CPACK_VERBATIM_VARIABLES ON)
  set(CPACK_STRIP_FILES ON)
  include(CPack)
endif()
