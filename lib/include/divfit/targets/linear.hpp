// A regression's linear predictor, offset + predictors · coefficients, as an argument of a summed
// log density. It takes two products of doubles, whatever type carries the derivatives.
#pragma once

#include <type_traits>

#include "divfit/autodiff/operands.hpp"

namespace divfit {

// It refers to its arguments, so write it within the call that uses it.
template <class Coefficients, class Offset>
struct Linear {
  const MatrixView& predictors;
  const Coefficients& coefficients;
  const Offset& offset;
};

// `predictors` is data, with a row for each term. `coefficients` has an entry for each of its
// columns, or is a scalar if there is one column. `offset` is a scalar, or has one for each row.
template <class Coefficients, class Offset = double>
Linear<Coefficients, Offset> linear(const MatrixView& predictors, const Coefficients& coefficients,
                                    const Offset& offset = 0.0) {
  return {predictors, coefficients, offset};
}

namespace autodiff {

void write_linear(const MatrixView& predictors, const Operand& coefficients, const Operand& offset,
                  double* values);
void pull_back_linear(const MatrixView& predictors, const double* partials,
                      const Operand& coefficients, const Operand& offset);

template <class Coefficients, class Offset>
class Held<Linear<Coefficients, Offset>> {
 public:
  using Scalar = ResultOf<Coefficients, Offset>;

  explicit Held(const Linear<Coefficients, Offset>& linear)
      : predictors_(linear.predictors),
        coefficients_(linear.coefficients),
        offset_(linear.offset),
        doubles_((Active<Scalar> ? 2 : 1) * rows()) {
    write_linear(predictors_, coefficients_.operand(), offset_.operand(), doubles_.data());
  }

  Operand operand() {
    return {doubles_.data(), Active<Scalar> ? doubles_.data() + rows() : nullptr, rows(), false};
  }
  void link(auto& result) {
    if constexpr (Active<Scalar>) {
      pull_back_linear(predictors_, operand().partials, coefficients_.operand(), offset_.operand());
      coefficients_.link(result);
      offset_.link(result);
    }
  }

 private:
  Index rows() const { return predictors_.rows(); }

  const MatrixView& predictors_;
  Held<Coefficients> coefficients_;
  Held<Offset> offset_;
  Scratch<double> doubles_;
};

}  // namespace autodiff
}  // namespace divfit
