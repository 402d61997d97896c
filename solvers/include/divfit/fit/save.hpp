// The result of a fit as a SavedFit, as in save_fit("fit.json", to_saved(result)).
#pragma once

#include "divfit/fit/result.hpp"
#include "divfit/formats/saved_fit.hpp"
#include "divfit/posterior/posterior_fit.hpp"

namespace divfit {

// `names` are those of the target's columns.
SavedFit to_saved(const Fit& result, std::vector<std::string> names = {});
SavedFit to_saved(const PosteriorFit& result);

}  // namespace divfit
