# Read after CmdStan's own makefile, so that the adapter is built with the user's flags. The folder
# comes through the environment and stays in quotes, so no character in its name has any meaning.

# The program's compiler may be newer than the C++ runtime of the process that loads it.
# So it brings its own, and binds to that: templates from the two runtimes must not mix.
ifeq ($(OS),Linux)
DIVFIT_LDFLAGS = -static-libstdc++ -Wl,--exclude-libs,ALL -Wl,-Bsymbolic -Wl,--as-needed \
  -Wl,--gc-sections -s
endif

# Stan looks up its thread's tape at every operation, which descriptors make nearly free.
ifeq ($(OS) $(shell uname -m) $(CXX_TYPE),Linux x86_64 gcc)
DIVFIT_CXXFLAGS = -mtls-dialect=gnu2
endif

.PHONY: divfit-adapter
divfit-adapter: $(SUNDIALS_TARGETS) $(MPI_TARGETS) $(TBB_TARGETS)
	$(COMPILE.cpp) $(CXXFLAGS_PROGRAM) $(DIVFIT_CXXFLAGS) -fPIC -fvisibility=hidden -fvisibility-inlines-hidden \
	  -o "$$DIVFIT_FOLDER/program.o" "$$DIVFIT_FOLDER/adapter.cc"
	$(LINK.cpp) -shared $(DIVFIT_LDFLAGS) "$$DIVFIT_FOLDER/program.o" $(LDLIBS) $^ \
	  -o "$$DIVFIT_FOLDER/program.so"
