// Uninitialised working space, on the stack if it is small. A small model's gradient takes about as
// long as a few allocations.
#pragma once

#include <cstddef>
#include <memory>
#include <type_traits>

#include "divfit/core/arrays.hpp"

namespace divfit::autodiff {

template <class T>
  requires std::is_trivially_destructible_v<T>
class Scratch {
 public:
  explicit Scratch(Index size)
      : size_(size),
        data_(size > local_size ? std::allocator<T>().allocate(size)
                                : reinterpret_cast<T*>(local_)) {}
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    if (size_ > local_size) std::allocator<T>().deallocate(data_, size_);
  }

  T* data() { return data_; }

 private:
  static constexpr Index local_size = 64;

  alignas(T) std::byte local_[local_size * sizeof(T)];
  Index size_;
  T* data_;
};

}  // namespace divfit::autodiff
