// Running sums of masses, for CDFs and for picking an entry. They are formed on first use.
#pragma once

#include <algorithm>
#include <mutex>
#include <numeric>

#include "divfit/core/arrays.hpp"

namespace divfit {

class Cumulative {
 public:
  // `masses` sum to 1, and are the same in every call. The last sum is exactly 1.
  const Vector& sums(const Vector& masses) const {
    std::call_once(formed_, [&] {
      sums_.resize(masses.size());
      std::partial_sum(masses.begin(), masses.end(), sums_.begin());
      sums_ /= static_cast<double>(sums_[sums_.size() - 1]);
    });
    return sums_;
  }

  // The first entry with mass whose running sum reaches `probability`.
  Index pick(const Vector& masses, double probability) const {
    const Vector& all = sums(masses);
    return std::partition_point(all.begin(), all.end(),
                                [&](double sum) { return sum < probability || sum == 0; }) -
           all.begin();
  }

 private:
  mutable std::once_flag formed_;
  mutable Vector sums_;
};

}  // namespace divfit
