# The optional divfit::mpi. It is one header, so the library itself never links MPI.
find_package(MPI QUIET COMPONENTS C)
# FindMPI defines its target even where it finds nothing.
if(MPI_C_FOUND AND NOT TARGET divfit::mpi)
  add_library(divfit::mpi INTERFACE IMPORTED GLOBAL)
  target_link_libraries(divfit::mpi INTERFACE divfit::divfit MPI::MPI_C)
  # Leaves out MPI's obsolete C++ bindings.
  target_compile_definitions(divfit::mpi INTERFACE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
endif()
