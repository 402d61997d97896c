#include "divfit/fit/result.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ostream>
#include <utility>

#include "divfit/fit/fit.hpp"

namespace divfit {

std::string to_string(Status status) {
  constexpr const char* names[] = {"converged",  "out-of-budget",     "cancelled",
                                   "degenerate", "no-finite-optimum", "failed"};
  return names[std::to_underlying(status)];
}

std::ostream& operator<<(std::ostream& out, const Fit& result) {
  out << result.distribution << '\n'
      << result.divergence_name << ' ' << result.divergence << ", " << to_string(result.status);
  if (result.status != Status::converged) out << ": " << result.reason;
  return out << '\n';
}

std::ostream& operator<<(std::ostream& out, const std::vector<Fit>& ranking) {
  if (ranking.empty()) return out;
  const std::string& measured = ranking.front().divergence_name;
  const std::size_t width = std::max<std::size_t>(measured.size(), 11);
  const bool has_bic =
      std::ranges::any_of(ranking, [](const Fit& result) { return result.bic.has_value(); });
  const auto line = [&](const auto& value, const auto& count, const std::string& bic,
                        const std::string& rest) {
    out << fmt::format("{:>{}}  {:>10}{:>{}}  {}\n", value, width, count, bic, has_bic ? 12 : 0,
                       rest);
  };
  line(measured, "parameters", has_bic ? "BIC" : "", "fit");
  for (const Fit& result : ranking) {
    const std::string status =
        result.status == Status::converged ? "" : " (" + to_string(result.status) + ")";
    line(fmt::format("{:.6g}", result.divergence.value), result.parameter_count,
         result.bic ? fmt::format("{:.1f}", *result.bic) : "",
         result.distribution->describe() + status);
  }
  return out;
}

}  // namespace divfit
