// Whitened coordinates around a Gaussian, for each form of covariance.
#pragma once

#include "divfit/distributions/gaussian.hpp"
#include "divfit/families/gaussian_family.hpp"

namespace divfit {

// Never `automatic`. In one dimension every form is diagonal.
Covariance covariance_form(const GaussianOptions& options, Index dimension);

Chart gaussian_chart(const Gaussian& anchor, const GaussianOptions& options);

}  // namespace divfit
