// Joins a sum that the library computes in doubles, with its partial derivatives, to arguments that
// are doubles, Jets or Vars. A whole vector of terms then costs one step of differentiation.
#pragma once

#include <array>
#include <span>
#include <tuple>
#include <type_traits>
#include <utility>

#include "divfit/autodiff/forward.hpp"
#include "divfit/autodiff/reverse.hpp"
#include "divfit/autodiff/scratch.hpp"

namespace divfit::autodiff {

template <class T>
inline constexpr bool is_jet = false;
template <int width>
inline constexpr bool is_jet<ceres::Jet<double, width>> = true;

template <class T>
concept AnyJet = is_jet<T>;
template <class T>
concept Active = AnyJet<T> || std::same_as<T, Var>;
template <class T>
concept Number = Active<T> || std::is_arithmetic_v<T>;

inline double value_of(double x) { return x; }
double value_of(const AnyJet auto& x) { return x.a; }
inline double value_of(const Var& x) { return x.value; }

// A function of one or two numbers, from its value and its partial derivatives.
inline double chain(double value, double /*x*/, double /*partial*/) { return value; }
template <AnyJet T>
T chain(double value, const T& x, double partial) {
  return {value, partial * x.v};
}
inline double chain(double value, double /*x*/, double /*x_partial*/, double /*y*/,
                    double /*y_partial*/) {
  return value;
}
template <AnyJet T>
T chain(double value, const T& x, double x_partial, const T& y, double y_partial) {
  return {value, x_partial * x.v + y_partial * y.v};
}

// A result with no derivative yet, and then result += Σ partials[i] · (the derivative of x[i]).
template <class T>
T start_result(double value) {
  if constexpr (std::same_as<T, Var>)
    return {value, 1, this_thread_tape.add_node()};
  else
    return T(value);
}
inline void depend(Jet& result, const Jet* x, const double* partials, Index count) {
  auto sum = result.v;
  for (Index i = 0; i < count; ++i) sum += partials[i] * x[i].v;
  result.v = sum;
}
inline void depend(const Var& result, const Var* x, const double* partials, Index count) {
  const Node node = result.node;
  Edge* edges = this_thread_tape.add_edges(count);
  for (Index i = 0; i < count; ++i) edges[i] = {node, x[i].node, partials[i] * x[i].slope};
}

// One argument of a sum, as the library sees it. A scalar stands for every term, and has one
// partial derivative. `partials` is null where none are wanted.
struct Operand {
  const double* values;
  double* partials;
  Index size;
  bool scalar;
};

// Holds an argument's values and partials during a sum. Each kind of argument specialises it.
template <class Argument>
class Held;

template <Number T>
class Held<T> {
 public:
  using Scalar = std::conditional_t<Active<T>, T, double>;

  explicit Held(const T& x) : x_(x), value_(value_of(x)) {}
  Operand operand() { return {&value_, Active<T> ? &partial_ : nullptr, 1, true}; }
  void link(auto& result) const {
    if constexpr (Active<T>) depend(result, &x_, &partial_, 1);
  }

 private:
  T x_;
  double value_;
  double partial_ = 0;
};

// A std::vector or the like, or any Eigen vector, matrix or expression, read column by column.
template <class T>
concept NumberArray = Number<std::remove_cv_t<typename T::value_type>> &&
                      requires(const T& numbers) { numbers.size(); };

template <NumberArray Array>
class Held<Array> {
  using Entry = std::remove_cv_t<typename Array::value_type>;

 public:
  using Scalar = std::conditional_t<Active<Entry>, Entry, double>;

  explicit Held(const Array& array)
      : size_(array.size()), entries_(in_place(array)), doubles_(Active<Entry> ? 2 * size_ : 0) {
    if (entries_ == nullptr) entries_ = copy(array);
    if constexpr (Active<Entry>) {
      for (Index i = 0; i < size_; ++i) doubles_.data()[i] = value_of(entries_[i]);
    }
  }
  Held(const Held&) = delete;
  Held& operator=(const Held&) = delete;

  Operand operand() {
    if constexpr (Active<Entry>)
      return {doubles_.data(), doubles_.data() + size_, size_, false};
    else
      return {entries_, nullptr, size_, false};
  }
  void link(auto& result) const {
    if constexpr (Active<Entry>) depend(result, entries_, doubles_.data() + size_, size_);
  }

 private:
  static constexpr bool is_eigen = requires { Array::Flags; };

  static const Scalar* in_place(const Array& array) {
    if constexpr (!std::same_as<Entry, Scalar>) {
      return nullptr;
    } else if constexpr (!is_eigen) {
      return array.data();
    } else if constexpr ((Array::Flags & Eigen::DirectAccessBit) != 0) {
      const bool packed = (array.rows() == 1 || array.rowStride() == 1) &&
                          (array.cols() == 1 || array.colStride() == array.rows());
      return packed ? array.data() : nullptr;
    } else {
      return nullptr;
    }
  }

  const Scalar* copy(const Array& array) {
    if constexpr (is_eigen) {
      copy_ = array.matrix().template cast<Scalar>();
    } else {
      copy_ = Eigen::Map<const Eigen::VectorX<Entry>>(array.data(), size_).template cast<Scalar>();
    }
    return copy_.data();
  }

  static constexpr int columns = [] {
    if constexpr (is_eigen)
      return Array::ColsAtCompileTime == 1 ? 1 : Eigen::Dynamic;
    else
      return 1;
  }();

  Index size_;
  const Scalar* entries_;
  Eigen::Matrix<Scalar, Eigen::Dynamic, columns> copy_;
  // The values, then their partials.
  mutable Scratch<double> doubles_;
};

// The type of a sum over such arguments.
template <class... Arguments>
using ResultOf = decltype((typename Held<Arguments>::Scalar() + ...));

// Returns its sum, and writes the partials that its operands ask for.
using Sum = double (*)(std::span<const Operand> operands);

template <class... Arguments>
ResultOf<Arguments...> apply(Sum sum, const Arguments&... arguments) {
  std::tuple<Held<Arguments>...> all(arguments...);
  return std::apply(
      [&](auto&... held) {
        const std::array<Operand, sizeof...(Arguments)> operands{held.operand()...};
        auto result = start_result<ResultOf<Arguments...>>(sum(operands));
        (held.link(result), ...);
        return result;
      },
      all);
}

}  // namespace divfit::autodiff
