#include "lib/nodes/sobol.hpp"

#include <bit>
#include <boost/random/sobol.hpp>
#include <vector>

#include "divfit/core/random.hpp"

namespace divfit {
namespace {

constexpr Index tabulated_dimensions = 3667;

// Matoušek's scramble: each bit also flips a random choice of the less significant ones.
class LinearScramble {
 public:
  explicit LinearScramble(Random& random) {
    for (int bit = 0; bit < 32; ++bit) {
      const std::uint64_t own = std::uint64_t{1} << (bit + 32);
      flips_[bit] = own | (random.bits() & (own - 1));
    }
  }

  std::uint64_t operator()(std::uint64_t bits) const {
    std::uint64_t result = 0;
    for (bits >>= 32; bits != 0; bits &= bits - 1) result ^= flips_[std::countr_zero(bits)];
    return result;
  }

 private:
  std::uint64_t flips_[32];
};

}  // namespace

Matrix sobol_points(Index count, Index dimension, std::uint64_t seed) {
  Random random(seed, 0x50b01);
  const Index tabulated = std::min(dimension, tabulated_dimensions);
  const int levels = std::bit_width(static_cast<std::uint64_t>(std::max<Index>(count, 2) - 1));

  // Point 2^(level + 1) − 1 of the Gray-code sequence is that level's direction number, and
  // Boost's index is one less because it skips the origin.
  boost::random::sobol engine(tabulated);
  std::vector<std::uint64_t> directions(levels * tabulated);
  for (int level = 0; level < levels; ++level) {
    engine.seed((std::uint64_t{2} << level) - 2);
    for (Index j = 0; j < tabulated; ++j) directions[j * levels + level] = engine();
  }

  Matrix points(count, dimension);
  for (Index j = 0; j < tabulated; ++j) {
    const LinearScramble scramble(random);
    std::uint64_t* own = &directions[j * levels];
    for (int level = 0; level < levels; ++level) own[level] = scramble(own[level]);
    std::uint64_t bits = random.bits();
    for (Index i = 0; i < count; ++i) {
      if (i > 0) bits ^= own[std::countr_zero(static_cast<std::uint64_t>(i))];
      points(i, j) = (static_cast<double>(bits >> 12) + 0.5) * 0x1p-52;
    }
  }
  points.rightCols(dimension - tabulated) = random.uniforms(count, dimension - tabulated);
  return points;
}

}  // namespace divfit
