#include "divfit/targets/parameters.hpp"

#include <cmath>
#include <set>

#include "divfit/core/limits.hpp"
#include "lib/core/checks.hpp"
#include "lib/targets/transforms.hpp"

namespace divfit {
namespace {

void check_parameter(const Parameter& parameter) {
  const auto& [name, shape, constraint, lower, upper] = parameter;
  if (name.empty()) reject("Parameters: a name is empty");
  if (shape.size() > 2) reject("Parameters: {} has {} indices, but may have 2", name, shape.size());
  for (const Index extent : shape) {
    require_count("Parameters: the size of " + name, extent, 1, limits::dimension);
  }
  if (!(lower < upper)) {
    reject("Parameters: {} has lower bound {}, which must be below its upper bound {}", name, lower,
           upper);
  }
  if (std::isfinite(lower) && std::isfinite(upper)) {
    require_finite("Parameters: the width of the bounds of " + name, upper - lower);
  }
  if (constraint == Constraint::bounds) return;
  if (shape.size() != 1)
    reject("Parameters: {} must be a vector, to be ordered or a simplex", name);
  if (std::isfinite(upper)) reject("Parameters: {} cannot have an upper bound", name);
  if (constraint == Constraint::simplex && std::isfinite(lower)) {
    reject("Parameters: {} is a simplex, and cannot have a lower bound", name);
  }
}

void append_names(const Parameter& parameter, Index first, std::vector<std::string>& names) {
  const auto& shape = parameter.shape;
  for (Index i = first, size = parameter.size(); i < size; ++i) {
    if (shape.empty()) {
      names.push_back(parameter.name);
    } else if (shape.size() == 1) {
      names.push_back(fmt::format("{}[{}]", parameter.name, i + 1));
    } else {
      names.push_back(fmt::format("{}[{},{}]", parameter.name, i % shape[0] + 1, i / shape[0] + 1));
    }
  }
}

}  // namespace

Parameter Parameter::above(double bound) const { return {name, shape, constraint, bound, upper}; }
Parameter Parameter::below(double bound) const { return {name, shape, constraint, lower, bound}; }

Index Parameter::size() const {
  Index product = 1;
  for (const Index extent : shape) product *= extent;
  return product;
}

Parameter real(std::string name) { return {std::move(name)}; }
Parameter positive(std::string name) { return real(std::move(name)).above(0); }
Parameter bounded(std::string name, double lower, double upper) {
  return real(std::move(name)).above(lower).below(upper);
}
Parameter reals(std::string name, Index size) { return {std::move(name), {size}}; }
Parameter positives(std::string name, Index size) { return reals(std::move(name), size).above(0); }
Parameter ordered(std::string name, Index size) {
  return {std::move(name), {size}, Constraint::ordered};
}
Parameter simplex(std::string name, Index size) {
  return {std::move(name), {size}, Constraint::simplex};
}
Parameter real_matrix(std::string name, Index rows, Index columns) {
  return {std::move(name), {rows, columns}};
}

Parameters::Parameters(std::vector<Parameter> list) : list_(std::move(list)) {
  std::set<std::string_view> seen;
  for (const Parameter& parameter : list_) {
    check_parameter(parameter);
    if (!seen.insert(parameter.name).second) {
      reject("Parameters: the name {} is used twice", parameter.name);
    }
    const Index rows = parameter.shape.empty() ? 1 : parameter.shape[0];
    slots_.push_back({size_, rows, parameter.size() / rows});
    size_ += parameter.size();
    dimension_ += parameter.dimension();
    require_count("Parameters: the dimension", dimension_, 0, limits::dimension);
    unconstrained_ = unconstrained_ && parameter.constraint == Constraint::bounds &&
                     std::isinf(parameter.lower) && std::isinf(parameter.upper);
  }
}

std::vector<std::string> Parameters::names() const {
  std::vector<std::string> names;
  for (const Parameter& parameter : list_) append_names(parameter, 0, names);
  return names;
}

std::vector<std::string> Parameters::coordinate_names() const {
  std::vector<std::string> names;
  for (const Parameter& parameter : list_) {
    append_names(parameter, parameter.size() - parameter.dimension(), names);
  }
  return names;
}

void Parameters::reject_name(std::string_view name) const {
  if (const auto found = std::ranges::find(list_, name, &Parameter::name); found != list_.end()) {
    constexpr const char* accessors[] = {"scalar", "vector", "matrix"};
    reject("Parameters: {0} is a {1}, so read it with {1}(\"{0}\")", name,
           accessors[found->shape.size()]);
  }
  reject("Parameters: none is named {}", name);
}

Vector Parameters::constrain(const VectorView& point) const {
  require_size("constrain: point", point.size(), dimension_);
  Vector values(size_);
  write_values(point.data(), values.data());
  return values;
}

Unconstrained Parameters::unconstrain(const VectorView& values) const {
  require_size("unconstrain: values", values.size(), size_);
  Vector point(dimension_);
  for (Index index = 0, first = 0; index < std::ssize(list_); first += list_[index++].dimension()) {
    transforms::unconstrain(list_[index], values.data() + slots_[index].offset,
                            point.data() + first);
  }
  Vector again(size_);
  const double log_jacobian = write_values(point.data(), again.data());
  return {std::move(point), log_jacobian};
}

double Parameters::write_values(const double* point, double* values) const {
  double log_jacobian = 0;
  for (const Parameter& parameter : list_) {
    log_jacobian += transforms::constrain(parameter, point, values);
    point += parameter.dimension();
    values += parameter.size();
  }
  return log_jacobian;
}

void Parameters::pull_back(const double* point, const double* values, const double* value_gradient,
                           double* gradient) const {
  for (Index index = 0, first = 0; index < std::ssize(list_); first += list_[index++].dimension()) {
    const Index offset = slots_[index].offset;
    transforms::pull_back(list_[index], point + first, values + offset, value_gradient + offset,
                          gradient + first);
  }
}

}  // namespace divfit
