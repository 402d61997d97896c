// Weighted k-means, which splits a target into places for components to start.
#pragma once

#include <vector>

#include "divfit/distributions/samples.hpp"

namespace divfit {

// Each column holds the weights of one cluster's rows, and 0 for the others. A cluster may be empty
// if there are fewer than k distinct rows. `metric` holds the rows in coordinates of equal spread.
Matrix cluster_weights(const Matrix& metric, const Vector& weights, Index k, Random& random);

// The rows with each coordinate centred and divided by its SD.
Matrix standardised(const Samples& samples);

// Shells of equal weight around the centre, for components that differ in width.
Matrix shell_weights(const Matrix& metric, const Vector& weights, Index k);

}  // namespace divfit
