// While it lives, Ctrl-C cancels a fit in place of ending the process, and long work shows its
// progress if standard error is a terminal. A second Ctrl-C ends the process.
#pragma once

#include <chrono>
#include <csignal>

#include "divfit/fit/options.hpp"

namespace divfit::cli {

class Watch {
 public:
  Watch();
  ~Watch();
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;

  // For FitOptions::progress.
  bool step(const Progress& progress);

 private:
  using Clock = std::chrono::steady_clock;

  struct sigaction previous_{};
  bool is_terminal_;
  bool has_shown_ = false;
  Clock::time_point next_update_;
};

}  // namespace divfit::cli
