#include "lib/divergences/embedding.hpp"

#include <cmath>
#include <numbers>
#include <numeric>

#include "lib/core/checks.hpp"
#include "lib/core/estimates.hpp"
#include "lib/core/parallel.hpp"
#include "lib/divergences/covariance_factor.hpp"
#include "lib/kernels/distances.hpp"
#include "lib/kernels/elementwise.hpp"
#include "lib/numerics/linear_algebra.hpp"
#include "lib/numerics/operands.hpp"
#include "lib/numerics/rows.hpp"
#include "lib/transport/sorted_atoms.hpp"

namespace divfit {
namespace {

using Cloud = Embedding::Cloud;

// Σ w w′ k over the pairs of `rows` points of x from `row`, and `columns` points of y from
// `column`.
double block_sum(const Cloud& x, Index row, Index rows, const Cloud& y, Index column, Index columns,
                 const Mmd& kernel) {
  if (!kernel.kernel()) {
    return kernels::rbf_sum(rows_of(x.points).slice(row, rows), x.weights.data() + row,
                            rows_of(y.points).slice(column, columns), y.weights.data() + column,
                            x.points.cols(), *kernel.gamma());
  }
  const Matrix left = x.points.middleRows(row, rows).transpose();
  Vector right(left.rows());
  double sum = 0;
  for (Index j = column; j < column + columns; ++j) {
    right = y.points.row(j);
    double inner = 0;
    for (Index i = 0; i < rows; ++i)
      inner += x.weights[row + i] * kernel.kernel()(left.col(i), right);
    if (!std::isfinite(inner))
      reject("mmd: the kernel gave {} at point {}, but must be finite", inner, j);
    sum += y.weights[j] * inner;
  }
  return sum;
}

double cloud_product(const Cloud& x, const Cloud& y, const Mmd& kernel) {
  if (x.weights.size() < y.weights.size()) return cloud_product(y, x, kernel);
  const Index rows = kernels::distance_rows(x.points.cols());
  const auto strip = [&](Index begin) {
    const Index size = std::min(rows, x.weights.size() - begin);
    if (&x != &y) return block_sum(x, begin, size, y, 0, y.weights.size(), kernel);
    return block_sum(x, begin, size, x, begin, size, kernel) +
           2 * block_sum(x, begin, size, x, 0, begin, kernel);
  };
  // Strips of a triangle are taken from both ends, so that every task is the same size.
  const Index last = (x.weights.size() - 1) / rows;
  return sum_blocks(last / 2 + 1, 1, [&](Index index, Index /*size*/) {
    return strip(index * rows) + (2 * index < last ? strip((last - index) * rows) : 0);
  });
}

// The mean of k − 1 between points and N(mean, covariance), given the points less the mean. The
// covariance may be one column of variances.
Vector mean_kernel_around(const Matrix& gaps, const Matrix& covariance, double gamma) {
  Eigen::ArrayXd excess;  // of the squared diagonal of the factor of I + 2γΣ, over 1
  Eigen::ArrayXd lengths;
  if (covariance.cols() == 1) {
    excess = 2 * gamma * covariance;
    lengths = multiply(gaps.cwiseAbs2(), (1 + excess).inverse().matrix());
  } else {
    Matrix widened = 2 * gamma * covariance;
    widened.diagonal().array() += 1;
    auto lower = cholesky(widened);
    if (!lower) reject("mmd: gamma is {}, too large for this covariance", gamma);
    lengths = solve_lower(*lower, gaps.transpose()).colwise().squaredNorm();
    lower->diagonal().setZero();
    excess = 2 * gamma * covariance.diagonal() - lower->rowwise().squaredNorm();
  }
  return (-gamma * lengths - excess.log1p().sum() / 2).expm1();
}

double normal_product(const Embedding::Normal& normal, const Embedding& other, double cloud_factor,
                      double gamma) {
  const Gaussian& own = *normal.gaussian;
  const Matrix spread = is_uncorrelated(own) ? Matrix(own.variances()) : own.covariance();
  const Matrix mean = own.mean().transpose();
  double sum = 0;
  for (const Cloud& cloud : other.clouds) {
    sum += cloud_factor * sum_blocks(cloud.weights.size(), 4096, [&](Index begin, Index size) {
             const Matrix gaps = cloud.points.middleRows(begin, size).rowwise() - mean.row(0);
             return cloud.weights.segment(begin, size).dot(mean_kernel_around(gaps, spread, gamma));
           });
  }
  for (const auto& [weight, gaussian] : other.normals) {
    const Matrix both = spread.cols() == 1 && is_uncorrelated(*gaussian)
                            ? Matrix(spread + gaussian->variances())
                            : Matrix(own.covariance() + gaussian->covariance());
    sum += weight * mean_kernel_around(gaussian->mean().transpose() - mean, both, gamma)[0];
  }
  return normal.weight * sum;
}

// On a line, Σ w w′ k = √(4γ/π) ∫ (Σ w exp(−2γ(t − x)²))² dt. The trapezoid rule gives that to
// rounding with four nodes in each 1/√γ, and each atom reaches only 36 of them.
double line_norm(const SortedAtoms& atoms, double gamma) {
  constexpr Index reach = 18;
  constexpr Index span = 2 * reach;
  using Window = Eigen::Array<double, span, 1>;
  const double nodes_per_unit = 4 * std::sqrt(gamma);
  const Window offsets = Window::LinSpaced(1 - reach, reach);
  Window heights = Window::Zero();  // at the nodes around `node`
  Window bump;
  double origin = atoms.values[0];
  Index node = 0;
  double sum = 0;
  for (Index i = 0; i < atoms.values.size(); ++i) {
    double position = (atoms.values[i] - origin) * nodes_per_unit;
    if (position >= node + span + 1) {
      // Nothing reaches across this gap, so the grid starts afresh.
      sum += heights.square().sum();
      heights.setZero();
      origin = atoms.values[i];
      position = node = 0;
    }
    for (; node + 1 <= position; ++node) {
      sum += heights[0] * heights[0];
      std::shift_left(heights.begin(), heights.end(), 1);
      heights[span - 1] = 0;
    }
    bump = (offsets - (position - node)).square() / -8;
    kernels::exp(bump.data(), span, 0, bump.data());
    heights += atoms.masses[i] * bump;
  }
  return (sum + heights.square().sum()) * std::numbers::inv_sqrtpi / 2;
}

// `count` groups of about one size, drawn at random.
std::vector<Cloud> random_groups(const Cloud& cloud, Index count, Random& random) {
  const Index size = cloud.weights.size();
  std::vector<Index> order(size);
  std::ranges::iota(order, 0);
  random.shuffle(order);
  std::vector<Cloud> groups(count);
  parallel_for(count, [&](Index g) {
    const std::vector<Index> rows(order.begin() + g * size / count,
                                  order.begin() + (g + 1) * size / count);
    groups[g] = {take_rows(cloud.points, rows), take_rows(cloud.weights, rows)};
  });
  return groups;
}

// An unbiased estimate from one pair of groups in `count`. Every point is used equally often, which
// cancels most of the noise.
double grouped_product(const Cloud& x, const Cloud& y, Index count, const Mmd& kernel,
                       Random& random) {
  const std::vector<Cloud> own = random_groups(x, count, random);
  const std::vector<Cloud> other =
      &x == &y ? std::vector<Cloud>() : random_groups(y, count, random);
  // Pairs within the groups of one cloud are all summed. The rest are scaled up by their number.
  const bool is_same = &x == &y;
  const Eigen::Array4d sums = sum_blocks(count, 1, [&](Index g, Index /*size*/) {
    const Cloud& partner = is_same ? own[(g + 1) % count] : other[g];
    const double size = own[g].weights.size();
    return Eigen::Array4d(is_same ? cloud_product(own[g], own[g], kernel) : 0,
                          is_same ? size * size : 0, cloud_product(own[g], partner, kernel),
                          size * partner.weights.size());
  });
  const double all_pairs = static_cast<double>(x.weights.size()) * y.weights.size();
  return sums[0] + sums[2] * (all_pairs - sums[1]) / sums[3];
}

// How many groups leave about `pairs` to sum, or a few dozen for each point if that is more.
Index group_count(const Cloud& x, const Cloud& y, double pairs) {
  constexpr Index least_group = 48;
  const double all_pairs = static_cast<double>(x.weights.size()) * y.weights.size();
  return std::min(static_cast<Index>(all_pairs / pairs),
                  std::min(x.weights.size(), y.weights.size()) / least_group);
}

Estimate sampled_product(const Cloud& x, const Cloud& y, double pairs, const Mmd& kernel,
                         Random& random) {
  Vector replicates(8);
  const Index groups = group_count(x, y, pairs / replicates.size());
  if (groups <= 2 * replicates.size()) return {cloud_product(x, y, kernel)};
  for (double& replicate : replicates) replicate = grouped_product(x, y, groups, kernel, random);
  return mean_of(replicates, "");
}

Estimate clouds_norm(const std::vector<Cloud>& clouds, const Mmd& kernel, const PairLimit& limit) {
  Index count = 0;
  for (const Cloud& cloud : clouds) count += cloud.weights.size();
  if (!kernel.kernel() && count > 256 && clouds.front().points.cols() == 1) {
    Matrix joined(count, 2);
    for (const Cloud& cloud : clouds) {
      count -= cloud.weights.size();
      joined.middleRows(count, cloud.weights.size()) << cloud.points, cloud.weights;
    }
    const double total = joined.col(1).sum();
    return {line_norm(sort_atoms(joined.col(0), joined.col(1)), *kernel.gamma()) - total * total};
  }
  const double pairs =
      0.5 * count * count <= limit.pairs ? infinity : std::min(limit.pairs / 2, 0x1p31);
  Random random(limit.seed, 0x9a125);
  Estimate sum;
  for (std::size_t i = 0; i < clouds.size(); ++i) {
    for (std::size_t j = 0; j <= i; ++j) {
      const Estimate product = sampled_product(clouds[i], clouds[j], pairs, kernel, random);
      const double times = i == j ? 1 : 2;
      sum.value += times * product.value;
      sum.error = std::hypot(sum.error, times * product.error);
    }
  }
  return sum;
}

}  // namespace

void Embedding::add(Cloud cloud) {
  for (Cloud& held : clouds) {
    if (held.points.rows() != cloud.points.rows() || held.points != cloud.points) continue;
    held.weights += cloud.weights;
    return;
  }
  clouds.push_back(std::move(cloud));
}

Estimate squared_norm(const Embedding& embedding, const Mmd& kernel, const PairLimit& limit) {
  Estimate sum = clouds_norm(embedding.clouds, kernel, limit);
  for (const auto& normal : embedding.normals)
    sum.value += normal_product(normal, embedding, 2, *kernel.gamma());
  sum.method = sum.error > 0               ? "a random share of the pairs"
               : embedding.normals.empty() ? "exact sum"
                                           : "closed form";
  return sum;
}

double inner_product(const Embedding& a, const Embedding& b, const Mmd& kernel,
                     const PairLimit& limit) {
  Random random(limit.seed);
  double sum = 0;
  for (const Cloud& x : a.clouds) {
    for (const Cloud& y : b.clouds) {
      const Index groups = group_count(x, y, limit.pairs);
      sum +=
          groups > 1 ? grouped_product(x, y, groups, kernel, random) : cloud_product(x, y, kernel);
    }
  }
  for (const auto& normal : a.normals) sum += normal_product(normal, b, 1, *kernel.gamma());
  const Embedding clouds_of_a{b.normals.empty() ? std::vector<Cloud>() : a.clouds, {}};
  for (const auto& normal : b.normals)
    sum += normal_product(normal, clouds_of_a, 1, *kernel.gamma());
  return sum;
}

}  // namespace divfit
