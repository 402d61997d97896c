#include "lib/kernels/elementwise.hpp"

#include <cmath>
#include <vector>

#include "divfit/core/arrays.hpp"
#include "tests/support/expect.hpp"

namespace divfit {
namespace {

TEST(Elementwise, ExpAndLogMatchTheStandardLibrary) {
  const std::vector<double> in = {-infinity, -700, -3,    -1e-9, 0,       0.5,
                                  20,        705,  709.5, 800,   infinity};
  std::vector<double> out(in.size());
  kernels::exp(in.data(), std::ssize(in), 0, out.data());
  for (std::size_t i = 0; i < in.size(); ++i) EXPECT_DOUBLE_EQ(out[i], std::exp(in[i])) << in[i];

  const std::vector<double> positive = {0, 5e-324, 1e-310, 1e-5, 1, 1.5, 1e300, infinity};
  kernels::log(positive.data(), std::ssize(positive), out.data());
  for (std::size_t i = 0; i < positive.size(); ++i) EXPECT_DOUBLE_EQ(out[i], std::log(positive[i]));
}

TEST(Elementwise, ExpIsRightToRoundingOverItsRange) {
  const Vector in = Vector::LinSpaced(10'007, -707, 709.78);
  Vector out(in.size());
  kernels::exp(in.data(), in.size(), 0, out.data());
  for (Index i = 0; i < in.size(); ++i) ASSERT_DOUBLE_EQ(out[i], std::exp(in[i])) << in[i];
  const double unknown = std::nan("");
  EXPECT_TRUE(std::isnan(kernels::exp(&unknown, 1, 0, out.data())));
}

TEST(Elementwise, LogSumExpNeitherOverflowsNorUnderflows) {
  const std::vector<double> in = {1000, 1000, -infinity};
  EXPECT_DOUBLE_EQ(kernels::log_sum_exp(in.data(), 3), 1000 + std::log(2));
  EXPECT_EQ(kernels::log_sum_exp(in.data() + 2, 1), -infinity);
}

}  // namespace
}  // namespace divfit
