// Ten posteriors from posteriordb, written in C++, with their reference answers. The data are in
// the folder that $DIVFIT_POSTERIORS names, and reference.json is beside that folder.
// Link divfit_test_models.
#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <vector>

#include "divfit/targets/posterior.hpp"

namespace divfit::test {

inline const std::array<std::string, 10> real_posterior_names = {
    "eight_schools", "kidiq",     "earnings", "kilpisjarvi", "arK",
    "garch",         "gauss_mix", "diamonds", "radon",       "wells"};

struct ReferenceMoments {
  std::string name;
  double mean;
  double sd;
};

struct RealPosterior {
  // Thread safe, with the prior apart.
  Posterior posterior;
  // Each is among the posterior's names, though not always in the same order.
  std::vector<ReferenceMoments> reference;
  double log_evidence;
  double best_gaussian_elbo;
  // Where every unconstrained coordinate is 0.1.
  double log_density_at_0_1;
  std::filesystem::path data;
  std::filesystem::path stan_program;
};

// Tests skip if this is false.
bool have_real_posteriors();
RealPosterior real_posterior(const std::string& name,
                             Differentiation differentiation = Differentiation::automatic);

}  // namespace divfit::test
