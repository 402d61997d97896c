// The divfit command. Every error ends here, as a message and an exit status.
#include <cstdio>
#include <exception>
#include <new>

#include "cli/commands/command_line.hpp"
#include "cli/commands/commands.hpp"

int main(int count, char** arguments) {
  try {
    const int status = divfit::cli::run_command_line(count, arguments);
    if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return status;
    std::fputs("divfit: cannot write to standard output\n", stderr);
  } catch (const std::bad_alloc&) {
    std::fputs("divfit: there is not enough memory for this input\n", stderr);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "divfit: %s\n", error.what());
  }
  return divfit::cli::exit_bad_input;
}
