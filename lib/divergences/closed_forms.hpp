// The pairs of distributions for which ∫ p^α q^(1−α), and so KL, is known in closed form.
#pragma once

#include <optional>

#include "divfit/distributions/distribution.hpp"

namespace divfit {

// log(∫ p^α q^(1−α)) / (α(α − 1)), for α ≥ 0; nothing if no accurate formula is known.
std::optional<double> closed_log_form(const Distribution& p, const Distribution& q, double order);

}  // namespace divfit
