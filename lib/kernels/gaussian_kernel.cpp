#include <algorithm>

#include "lib/kernels/gaussian.hpp"
#include "lib/kernels/instruction_sets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lib/kernels/gaussian_kernel.cpp"
#include <hwy/foreach_target.h>

#include "lib/kernels/tiles-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace divfit::HWY_NAMESPACE {
namespace {

using kernels::most_dense_dimensions;
using kernels::PointBlock;
using std::ptrdiff_t;

constexpr ptrdiff_t width = hn::MaxLanes(Doubles{});
// Independent sums in flight, to hide the latency of each multiply-add.
constexpr ptrdiff_t chains = 4;
// Above this, whitening by tiles is faster than a coordinate at a time.
constexpr ptrdiff_t most_narrow_dimensions = 11;

// Points [begin, begin + Length) of one coordinate, less its centre, padded with zeros.
template <ptrdiff_t Length>
HWY_INLINE void centre_run(const PointBlock& points, ptrdiff_t coordinate, ptrdiff_t begin,
                           double centre, double* out) {
  const double* from = points.data + coordinate * points.stride + begin;
  for (ptrdiff_t i = 0; i < Length; i += width) {
    const Pack x = load(from + i, points.count - begin - i, centre);
    hn::Store(hn::Sub(x, splat(centre)), Doubles{}, out + i);
  }
}

// The diagonal case, a few coordinates at a time so that `out` is seldom read and written.
template <ptrdiff_t Coordinates>
HWY_INLINE void subtract_squares(const PointBlock& points, ptrdiff_t first, const double* mean,
                                 const double* whitening, double peak, double* out) {
  Pack centres[Coordinates];
  Pack scales[Coordinates];
  for (ptrdiff_t j = 0; j < Coordinates; ++j) {
    centres[j] = splat(mean[first + j]);
    scales[j] = splat(whitening[first + j]);
  }
  const double* from = points.data + first * points.stride;
  const ptrdiff_t stride = points.stride;
  const auto step = [&](ptrdiff_t i, ptrdiff_t size) HWY_ATTR {
    Pack squares = splat(0);
#pragma GCC unroll 4
    for (ptrdiff_t j = 0; j < Coordinates; ++j) {
      const Pack z = hn::Mul(hn::Sub(load(from + j * stride + i, size), centres[j]), scales[j]);
      squares = hn::MulAdd(z, z, squares);
    }
    store(hn::MulAdd(splat(-0.5), squares, first == 0 ? splat(peak) : load(out + i, size)), out + i,
          size);
  };
  const ptrdiff_t rest = points.count % width;
  const ptrdiff_t whole = points.count - rest;
  for (ptrdiff_t i = 0; i < whole; i += width) step(i, width);
  if (rest > 0) step(whole, rest);
}

// Adds up the squares of the whitened coordinates of each point.
struct SquaresRule {
  static constexpr bool is_triangular = true;
  double* squares;

  static HWY_INLINE Pack step(Pack x, Pack entry, Pack sum) { return hn::MulAdd(x, entry, sum); }

  template <int vectors, int columns>
  HWY_INLINE void finish(const Pack* z, ptrdiff_t row) const {
#pragma GCC unroll 4
    for (int i = 0; i < vectors; ++i) {
      double* at = squares + row + i * width;
      Pack sum = hn::Load(Doubles{}, at);
#pragma GCC unroll 6
      for (int j = 0; j < columns; ++j)
        sum = hn::MulAdd(z[j * vectors + i], z[j * vectors + i], sum);
      hn::Store(sum, Doubles{}, at);
    }
  }
};

void wide_gaussian_rows(const PointBlock& points, const double* mean, const double* whitening,
                        double peak, double* out) {
  constexpr ptrdiff_t most_rows = 128;
  const ptrdiff_t dimension = points.dimension;
  const ptrdiff_t rows = dimension <= 64 ? most_rows / 2 : most_rows;
  for (ptrdiff_t begin = 0; begin < points.count; begin += rows) {
    const ptrdiff_t count = std::min(rows, points.count - begin);
    HWY_ALIGN double squares[most_rows] = {};
    SquaresRule rule{squares};
    tiles::for_each({points.data + begin, count, 1, points.stride},
                    {whitening, dimension, 1, dimension}, dimension, rule, mean);
    for (ptrdiff_t i = 0; i < count; i += width) {
      store(hn::MulAdd(splat(-0.5), hn::Load(Doubles{}, squares + i), splat(peak)), out + begin + i,
            count - i);
    }
  }
}

void gaussian_rows(const PointBlock& points, const double* mean, const double* whitening,
                   bool dense, double peak, double* out) {
  if (!dense) {
    ptrdiff_t first = 0;
    for (; first + 4 <= points.dimension; first += 4)
      subtract_squares<4>(points, first, mean, whitening, peak, out);
    for (; first + 2 <= points.dimension; first += 2)
      subtract_squares<2>(points, first, mean, whitening, peak, out);
    if (first < points.dimension) subtract_squares<1>(points, first, mean, whitening, peak, out);
    return;
  }
  if (points.dimension > most_narrow_dimensions)
    return wide_gaussian_rows(points, mean, whitening, peak, out);
  constexpr ptrdiff_t run = chains * width;
  const ptrdiff_t dimension = points.dimension;
  HWY_ALIGN double centred[most_narrow_dimensions][run];
  for (ptrdiff_t begin = 0; begin < points.count; begin += run) {
    Pack squares[chains] = {splat(0), splat(0), splat(0), splat(0)};
    for (ptrdiff_t i = 0; i < dimension; ++i) {
      centre_run<run>(points, i, begin, mean[i], centred[i]);
      Pack z[chains] = {splat(0), splat(0), splat(0), splat(0)};
      for (ptrdiff_t j = 0; j <= i; ++j) {
        const Pack entry = splat(whitening[j * dimension + i]);
#pragma GCC unroll 4
        for (ptrdiff_t c = 0; c < chains; ++c) {
          z[c] = hn::MulAdd(entry, hn::Load(Doubles{}, centred[j] + c * width), z[c]);
        }
      }
#pragma GCC unroll 4
      for (ptrdiff_t c = 0; c < chains; ++c) squares[c] = hn::MulAdd(z[c], z[c], squares[c]);
    }
#pragma GCC unroll 4
    for (ptrdiff_t c = 0; c < chains; ++c) {
      const ptrdiff_t at = begin + c * width;
      if (at >= points.count) break;
      store(hn::MulAdd(splat(-0.5), squares[c], splat(peak)), out + at, points.count - at);
    }
  }
}

// Σ w y and Σ w y² of one coordinate.
HWY_INLINE void add_coordinate_moments(const double* x, const double* weights, ptrdiff_t count,
                                       double centre, double& first, double& second) {
  Pack firsts[2] = {splat(0), splat(0)};
  Pack seconds[2] = {splat(0), splat(0)};
  for (ptrdiff_t begin = 0; begin < count; begin += 2 * width) {
#pragma GCC unroll 2
    for (ptrdiff_t c = 0; c < 2; ++c) {
      const ptrdiff_t at = begin + c * width;
      const Pack y = hn::Sub(load(x + at, count - at, centre), splat(centre));
      const Pack weighted = hn::Mul(y, load(weights + at, count - at));
      firsts[c] = hn::Add(firsts[c], weighted);
      seconds[c] = hn::MulAdd(weighted, y, seconds[c]);
    }
  }
  first += lane_sum(hn::Add(firsts[0], firsts[1]));
  second += lane_sum(hn::Add(seconds[0], seconds[1]));
}

// The dense case keeps one pack of partial sums for each entry, and adds up lanes once at the end.
void add_dense_moments(const PointBlock& points, const double* weights, const double* centre,
                       double* first, double* second) {
  constexpr ptrdiff_t packs = 8;
  constexpr ptrdiff_t most_sums = most_dense_dimensions * (most_dense_dimensions + 3) / 2;
  const Doubles d;
  const ptrdiff_t dimension = points.dimension;
  HWY_ALIGN double centred[most_dense_dimensions][packs * width];
  HWY_ALIGN double sums[most_sums][width];
  std::fill_n(sums[0], dimension * (dimension + 3) / 2 * width, 0.0);

  for (ptrdiff_t begin = 0; begin < points.count; begin += packs * width) {
    ptrdiff_t entry = 0;
    for (ptrdiff_t i = 0; i < dimension; ++i) {
      centre_run<packs * width>(points, i, begin, centre[i], centred[i]);
      Pack weighted[packs];
      Pack total = hn::Load(d, sums[entry]);
#pragma GCC unroll 8
      for (ptrdiff_t c = 0; c < packs; ++c) {
        const ptrdiff_t at = begin + c * width;
        weighted[c] =
            hn::Mul(hn::Load(d, centred[i] + c * width), load(weights + at, points.count - at));
        total = hn::Add(total, weighted[c]);
      }
      hn::Store(total, d, sums[entry++]);
      for (ptrdiff_t j = 0; j <= i; ++j) {
        total = hn::Load(d, sums[entry]);
#pragma GCC unroll 8
        for (ptrdiff_t c = 0; c < packs; ++c) {
          total = hn::MulAdd(weighted[c], hn::Load(d, centred[j] + c * width), total);
        }
        hn::Store(total, d, sums[entry++]);
      }
    }
  }
  ptrdiff_t entry = 0;
  for (ptrdiff_t i = 0; i < dimension; ++i) {
    first[i] += lane_sum(hn::Load(d, sums[entry++]));
    for (ptrdiff_t j = 0; j <= i; ++j) {
      second[j * dimension + i] += lane_sum(hn::Load(d, sums[entry++]));
    }
  }
}

double moment_sums(const PointBlock& points, const double* weights, const double* centre,
                   bool dense, double* first, double* second) {
  if (dense && points.dimension > 1) {
    add_dense_moments(points, weights, centre, first, second);
  } else {
    for (ptrdiff_t i = 0; i < points.dimension; ++i) {
      add_coordinate_moments(points.data + i * points.stride, weights, points.count, centre[i],
                             first[i], second[i]);
    }
  }
  Pack even = splat(0);
  Pack odd = splat(0);
  for (ptrdiff_t i = 0; i < points.count; i += 2 * width) {
    even = hn::Add(even, load(weights + i, points.count - i));
    odd = hn::Add(odd, load(weights + i + width, points.count - i - width));
  }
  return lane_sum(hn::Add(even, odd));
}

}  // namespace
}  // namespace divfit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace divfit {
HWY_EXPORT(gaussian_rows);
HWY_EXPORT(moment_sums);

void kernels::gaussian_log_densities(const PointBlock& points, const double* mean,
                                     const double* whitening, bool dense, double peak,
                                     double* out) {
  HWY_DYNAMIC_DISPATCH(gaussian_rows)(points, mean, whitening, dense, peak, out);
}

double kernels::add_moments(const PointBlock& points, const double* weights, const double* centre,
                            bool dense, double* first, double* second) {
  return HWY_DYNAMIC_DISPATCH(moment_sums)(points, weights, centre, dense, first, second);
}

}  // namespace divfit
#endif
