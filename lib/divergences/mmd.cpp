#include "divfit/divergences/mmd.hpp"

#include <utility>

#include "lib/core/checks.hpp"

namespace divfit {

Mmd::Mmd(double gamma) : gamma_(gamma) { require_positive("Mmd: gamma", gamma); }

Mmd::Mmd(Kernel kernel) : kernel_(std::move(kernel)) {
  if (!kernel_) reject("Mmd: kernel is empty, but must be a function");
}

std::string Mmd::name() const { return gamma_ ? fmt::format("mmd(gamma={})", *gamma_) : "mmd"; }

}  // namespace divfit
