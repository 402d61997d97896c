// A cheap, immutable value that holds any implementation of an interface.
#pragma once

#include <concepts>
#include <memory>
#include <stdexcept>
#include <utility>

namespace divfit {

template <class Interface>
class Any {
 public:
  template <std::derived_from<Interface> Concrete>
  Any(Concrete value) : held_(std::make_shared<const Concrete>(std::move(value))) {}

  const Interface& operator*() const { return *held_; }
  const Interface* operator->() const { return held_.get(); }
  operator const Interface&() const { return *held_; }

  // The held value if it is a Concrete, else null.
  template <class Concrete>
  const Concrete* get_if() const {
    return dynamic_cast<const Concrete*>(held_.get());
  }

  template <class Concrete>
  const Concrete& as() const {
    if (const auto* concrete = get_if<Concrete>()) return *concrete;
    throw std::invalid_argument("as: the value is a " + held_->name() + ", not the type asked for");
  }

 private:
  std::shared_ptr<const Interface> held_;
};

}  // namespace divfit
