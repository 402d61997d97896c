#include "divfit/core/estimate.hpp"

#include <fmt/format.h>

#include <ostream>

namespace divfit {

std::ostream& operator<<(std::ostream& out, const Estimate& estimate) {
  out << fmt::format("{:.6g}", estimate.value);
  if (estimate.error > 0) out << fmt::format(" ± {:.2g}", estimate.error);
  return out << " (" << estimate.method << ')';
}

}  // namespace divfit
