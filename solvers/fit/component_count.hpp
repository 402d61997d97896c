// Chooses how many components a mixture has.
#pragma once

#include <functional>

#include "divfit/fit/result.hpp"

namespace divfit {

// Tries k = 1, 2, … and returns the fit of least BIC where that is known. Otherwise it returns the
// first that further components improve by less than 2% of the divergence of one.
Fit choose_component_count(const std::function<Fit(Index k)>& fit_with, bool by_bic);

}  // namespace divfit
