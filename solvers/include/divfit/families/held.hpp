// Which entries of a vector parameter are held fixed: none, all at one value, or each as listed,
// with std::nullopt for a free one.
#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "divfit/core/arrays.hpp"

namespace divfit {

class Held {
 public:
  Held() = default;
  Held(double value) : entries_{value} {}
  Held(std::initializer_list<std::optional<double>> entries) : entries_(entries) {}
  Held(std::vector<std::optional<double>> entries) : entries_(std::move(entries)) {}
  Held(const Vector& values) : entries_(values.begin(), values.end()) {}

  bool any() const { return count(std::ssize(entries_)) > 0; }
  // How many were listed: 0 for none, 1 for one value that applies to all.
  Index listed() const { return std::ssize(entries_); }
  std::optional<double> operator[](Index entry) const;
  // How many of `size` entries are held.
  Index count(Index size) const;
  // `values` with the held entries put in. Throws, naming `argument`, if the sizes disagree.
  Vector applied_to(Vector values, std::string_view argument) const;
  // Such as "0" or "[0,free]"; empty if none is held.
  std::string describe() const;

 private:
  std::vector<std::optional<double>> entries_;
};

}  // namespace divfit
