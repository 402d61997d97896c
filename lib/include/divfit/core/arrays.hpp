// The array types of the public interface. A set of points is a matrix with one point in each row.
#pragma once

#include <Eigen/Core>
#include <limits>

namespace divfit {

using Index = Eigen::Index;

// Unaligned storage comes from plain malloc under any compiler flags, so these may cross between
// the library and a program built with AVX or AddressSanitizer. They convert to and from Eigen's.
using Vector = Eigen::Matrix<double, Eigen::Dynamic, 1, Eigen::DontAlign>;
using Matrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::DontAlign>;

// Arguments, read in place where their layout allows. Pass them by const reference.
using VectorView = Eigen::Ref<const Vector>;
using MatrixView = Eigen::Ref<const Matrix>;

// Outputs, written in place.
using VectorOut = Eigen::Ref<Vector>;
using MatrixOut = Eigen::Ref<Matrix>;

inline constexpr double infinity = std::numeric_limits<double>::infinity();

}  // namespace divfit
