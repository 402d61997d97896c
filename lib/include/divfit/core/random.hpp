// Seeded random numbers, the same on every platform.
#pragma once

#include <cstdint>
#include <random>
#include <span>

#include "divfit/core/arrays.hpp"

namespace divfit {

class Random {
 public:
  // Streams of one seed are independent, so parallel work takes one stream for each block.
  explicit Random(std::uint64_t seed, std::uint64_t stream = 0);

  // Makes this a standard uniform random bit generator.
  using result_type = std::uint64_t;
  static constexpr result_type min() { return std::mt19937_64::min(); }
  static constexpr result_type max() { return std::mt19937_64::max(); }
  result_type operator()() { return bits(); }

  std::uint64_t bits() { return engine_(); }
  // Uniform on the open interval (0, 1).
  double uniform() { return (static_cast<double>(bits() >> 12) + 0.5) * 0x1p-52; }
  double normal();
  double gamma(double shape);
  // Uniform on 0, …, count − 1.
  Index below(Index count);
  // Unlike std::shuffle, this gives the same order everywhere.
  void shuffle(std::span<Index> indices);

  Matrix uniforms(Index rows, Index columns);
  Matrix normals(Index rows, Index columns);

 private:
  std::mt19937_64 engine_;
};

}  // namespace divfit
