#include "cli/commands/watch.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <atomic>

namespace divfit::cli {
namespace {

using namespace std::chrono_literals;

std::atomic<bool> interrupted = false;

}  // namespace

Watch::Watch() : is_terminal_(isatty(STDERR_FILENO) != 0), next_update_(Clock::now() + 500ms) {
  struct sigaction action{};
  action.sa_handler = [](int) { interrupted = true; };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  sigaction(SIGINT, &action, &previous_);
}

Watch::~Watch() {
  sigaction(SIGINT, &previous_, nullptr);
  if (has_shown_) fmt::print(stderr, "\r\033[K");
}

bool Watch::step(const Progress& progress) {
  if (is_terminal_ && Clock::now() >= next_update_) {
    fmt::print(stderr,
               "\r\033[K{:.1f} s, iteration {}, objective {:.6g}. Ctrl-C keeps the best so far.",
               progress.seconds, progress.iteration, progress.objective);
    has_shown_ = true;
    next_update_ = Clock::now() + 100ms;
  }
  return !interrupted;
}

}  // namespace divfit::cli
