// A logistic regression on simulated data of any size, in C++ and as data for logistic.stan.
#pragma once

#include <filesystem>
#include <string>

#include "divfit/targets/posterior.hpp"

namespace divfit::test {

class Regression {
 public:
  // Bounded coefficients lie in (0, 1), which suits every continuous family.
  Regression(Index rows, Index dimension, bool is_bounded = false);

  Posterior posterior() const;
  std::string stan_data() const;
  static std::filesystem::path stan_program();

 private:
  Matrix predictors_;
  Vector outcomes_;
  Parameter coefficients_;
};

}  // namespace divfit::test
