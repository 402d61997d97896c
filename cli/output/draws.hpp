// Draws of the best fit, laid out as Stan's sampler writes them. That is the one layout of CSV
// which ArviZ opens through CmdStanPy.
#pragma once

#include <cstdint>
#include <string>

#include "cli/output/outcome.hpp"

namespace divfit::cli {

std::string draws_csv(const Outcome& outcome, Index count, std::uint64_t seed);

}  // namespace divfit::cli
