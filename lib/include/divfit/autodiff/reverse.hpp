// Reverse-mode differentiation: the whole gradient for a small multiple of the function's cost.
// A Var carries its slope against one node, so only an operation on two different nodes is taped.
#pragma once

#include <cmath>
#include <compare>
#include <numbers>

#include "divfit/autodiff/scratch.hpp"
#include "divfit/autodiff/tape.hpp"
#include "divfit/distributions/log_densities.hpp"

namespace divfit::autodiff {

struct Var {
  Var() = default;
  Var(double constant) : value(constant) {}
  Var(double its_value, double its_slope, Node its_node)
      : value(its_value), slope(its_slope), node(its_node) {}

  double value = 0;
  double slope = 0;
  Node node = 0;
};

// A function of one or two Vars, from its value and its partial derivatives.
inline Var chain(double value, const Var& x, double partial) {
  return {value, partial * x.slope, x.node};
}
inline Var chain(double value, const Var& x, double x_partial, const Var& y, double y_partial) {
  const double x_slope = x_partial * x.slope;
  const double y_slope = y_partial * y.slope;
  if (x.node == y.node) return {value, x_slope + y_slope, x.node};
  Edge* edges = this_thread_tape.add_edges(2);
  const Node node = this_thread_tape.add_node();
  edges[0] = {node, x.node, x_slope};
  edges[1] = {node, y.node, y_slope};
  return {value, 1, node};
}

inline Var operator+(const Var& x) { return x; }
inline Var operator-(const Var& x) { return chain(-x.value, x, -1); }
inline Var operator+(const Var& x, double y) { return chain(x.value + y, x, 1); }
inline Var operator-(const Var& x, double y) { return chain(x.value - y, x, 1); }
inline Var operator*(const Var& x, double y) { return chain(x.value * y, x, y); }
inline Var operator/(const Var& x, double y) { return {x.value / y, x.slope / y, x.node}; }
inline Var operator+(double x, const Var& y) { return y + x; }
inline Var operator-(double x, const Var& y) { return chain(x - y.value, y, -1); }
inline Var operator*(double x, const Var& y) { return y * x; }
inline Var operator/(double x, const Var& y) {
  const double ratio = x / y.value;
  return chain(ratio, y, -ratio / y.value);
}
inline Var operator+(const Var& x, const Var& y) { return chain(x.value + y.value, x, 1, y, 1); }
inline Var operator-(const Var& x, const Var& y) { return chain(x.value - y.value, x, 1, y, -1); }
inline Var operator*(const Var& x, const Var& y) {
  return chain(x.value * y.value, x, y.value, y, x.value);
}
inline Var operator/(const Var& x, const Var& y) {
  const double ratio = x.value / y.value;
  const double inverse = 1 / y.value;
  return chain(ratio, x, inverse, y, -ratio * inverse);
}
Var& operator+=(Var& x, const auto& y) { return x = x + y; }
Var& operator-=(Var& x, const auto& y) { return x = x - y; }
Var& operator*=(Var& x, const auto& y) { return x = x * y; }
Var& operator/=(Var& x, const auto& y) { return x = x / y; }

inline bool operator==(const Var& x, const Var& y) { return x.value == y.value; }
inline std::partial_ordering operator<=>(const Var& x, const Var& y) { return x.value <=> y.value; }
inline bool isfinite(const Var& x) { return std::isfinite(x.value); }
inline bool isinf(const Var& x) { return std::isinf(x.value); }
inline bool isnan(const Var& x) { return std::isnan(x.value); }

inline Var abs(const Var& x) { return std::signbit(x.value) ? -x : x; }
inline Var fmax(const Var& x, const Var& y) { return x < y || isnan(x) ? y : x; }
inline Var fmin(const Var& x, const Var& y) { return x > y || isnan(x) ? y : x; }
inline Var floor(const Var& x) { return std::floor(x.value); }
inline Var ceil(const Var& x) { return std::ceil(x.value); }

inline Var exp(const Var& x) {
  const double value = std::exp(x.value);
  return chain(value, x, value);
}
inline Var expm1(const Var& x) { return chain(std::expm1(x.value), x, std::exp(x.value)); }
inline Var exp2(const Var& x) { return exp(x * std::numbers::ln2); }
inline Var log(const Var& x) { return {std::log(x.value), x.slope / x.value, x.node}; }
inline Var log1p(const Var& x) { return {std::log1p(x.value), x.slope / (1 + x.value), x.node}; }
inline Var log2(const Var& x) { return log(x) / std::numbers::ln2; }
inline Var log10(const Var& x) { return log(x) / std::numbers::ln10; }
inline Var log_gamma(const Var& x) {
  return chain(divfit::log_gamma(x.value), x, digamma(x.value));
}

inline Var sqrt(const Var& x) {
  const double root = std::sqrt(x.value);
  return chain(root, x, 0.5 / root);
}
inline Var cbrt(const Var& x) {
  const double root = std::cbrt(x.value);
  return chain(root, x, 1 / (3 * root * root));
}
inline Var pow(const Var& x, double power) {
  return chain(std::pow(x.value, power), x, power == 0 ? 0 : power * std::pow(x.value, power - 1));
}
inline Var pow(double base, const Var& power) {
  const double value = std::pow(base, power.value);
  return chain(value, power, value == 0 ? 0 : value * std::log(base));
}
inline Var pow(const Var& x, const Var& power) {
  const Var by_base = pow(x, power.value);
  return chain(by_base.value, by_base, 1, pow(x.value, power), 1);
}
inline Var hypot(const Var& x, const Var& y) {
  const double length = std::hypot(x.value, y.value);
  return chain(length, x, x.value / length, y, y.value / length);
}

inline Var sin(const Var& x) { return chain(std::sin(x.value), x, std::cos(x.value)); }
inline Var cos(const Var& x) { return chain(std::cos(x.value), x, -std::sin(x.value)); }
inline Var tan(const Var& x) {
  const double value = std::tan(x.value);
  return chain(value, x, 1 + value * value);
}
inline Var asin(const Var& x) {
  return chain(std::asin(x.value), x, 1 / std::sqrt(1 - x.value * x.value));
}
inline Var acos(const Var& x) {
  return chain(std::acos(x.value), x, -1 / std::sqrt(1 - x.value * x.value));
}
inline Var atan(const Var& x) { return chain(std::atan(x.value), x, 1 / (1 + x.value * x.value)); }
inline Var atan2(const Var& y, const Var& x) {
  const double square = x.value * x.value + y.value * y.value;
  return chain(std::atan2(y.value, x.value), y, x.value / square, x, -y.value / square);
}
inline Var sinh(const Var& x) { return chain(std::sinh(x.value), x, std::cosh(x.value)); }
inline Var cosh(const Var& x) { return chain(std::cosh(x.value), x, std::sinh(x.value)); }
inline Var tanh(const Var& x) {
  const double value = std::tanh(x.value);
  return chain(value, x, 1 - value * value);
}
inline Var erf(const Var& x) {
  return chain(std::erf(x.value), x, 2 * std::numbers::inv_sqrtpi * std::exp(-x.value * x.value));
}
inline Var erfc(const Var& x) {
  return chain(std::erfc(x.value), x, -2 * std::numbers::inv_sqrtpi * std::exp(-x.value * x.value));
}

// function(inputs) and its gradient, where `function` takes a pointer to Vars.
template <class Function>
double reverse_gradient(const Function& function, const double* inputs, Index count,
                        double* gradient) {
  const Recording recording(this_thread_tape, count);
  Scratch<Var> vars(count);
  for (Index i = 0; i < count; ++i)
    std::construct_at(vars.data() + i, inputs[i], 1, static_cast<Node>(i + 1));
  const Var result = function(vars.data());
  recording.play_back(result.node, result.slope, {gradient, gradient + count});
  return result.value;
}

}  // namespace divfit::autodiff

template <>
struct Eigen::NumTraits<divfit::autodiff::Var> : Eigen::NumTraits<double> {
  using Real = divfit::autodiff::Var;
  using NonInteger = Real;
  using Nested = Real;
  // The costs make Eigen evaluate an expression once where it is read many times.
  enum { RequireInitialization = 1, ReadCost = 1, AddCost = 8, MulCost = 8 };
};

template <class Operation>
struct Eigen::ScalarBinaryOpTraits<divfit::autodiff::Var, double, Operation> {
  using ReturnType = divfit::autodiff::Var;
};

template <class Operation>
struct Eigen::ScalarBinaryOpTraits<double, divfit::autodiff::Var, Operation> {
  using ReturnType = divfit::autodiff::Var;
};
