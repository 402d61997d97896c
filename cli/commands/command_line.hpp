// The command's arguments.
#pragma once

namespace divfit::cli {

// Parses them, runs the command that they name, and returns its exit status.
int run_command_line(int count, char** arguments);

}  // namespace divfit::cli
