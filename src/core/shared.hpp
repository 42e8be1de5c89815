#pragma once

#include <atomic>
#include <concepts>
#include <cstdint>
#include <unordered_map>
#include <utility>

#include "core/hash.hpp"

namespace ods {

/// A value that many nodes may hold without a copy each, for half the room of a `std::shared_ptr`. It never
/// changes. One that was given no value is false, and reads as an empty `T` if there is such a thing.
template <class T>
class Shared {
 public:
  Shared() = default;
  explicit Shared(T value) : box_(new Box{std::move(value)}) {}
  Shared(const Shared& other) noexcept : box_(other.box_) {
    if (box_ != nullptr) box_->holders.fetch_add(1, std::memory_order_relaxed);
  }
  Shared(Shared&& other) noexcept : box_(std::exchange(other.box_, nullptr)) {}
  Shared& operator=(Shared other) noexcept {
    std::swap(box_, other.box_);
    return *this;
  }
  ~Shared() {
    if (box_ != nullptr && box_->holders.fetch_sub(1, std::memory_order_acq_rel) == 1) delete box_;
  }

  explicit operator bool() const { return box_ != nullptr; }

  const T& operator*() const {
    if constexpr (std::default_initializable<T>) {
      static const T empty{};
      if (box_ == nullptr) return empty;
    }
    return box_->value;
  }
  const T* operator->() const { return &**this; }

  /// Gives this holder a copy that `change` has been applied to.
  template <std::invocable<T&> Change>
  void edit(Change change) {
    T copy = **this;
    change(copy);
    *this = Shared(std::move(copy));
  }

  bool operator==(const Shared& other) const {
    const bool can_read = std::default_initializable<T> || (box_ != nullptr && other.box_ != nullptr);
    return box_ == other.box_ || (can_read && **this == *other);
  }

 private:
  struct Box {
    T value;
    std::atomic<std::uint32_t> holders = 1;
  };

  Box* box_ = nullptr;
};

/// Finds an equal value among those that it has shared. Most nodes are tests, and most tests are alike.
template <class T>
class Sharer {
 public:
  /// Only the memory saved depends on how well `hash` tells values apart.
  [[nodiscard]] Shared<T> share(T value, Hash hash) {
    Shared<T>& known = known_[hash];
    if (!known || *known != value) known = Shared<T>(std::move(value));
    return known;
  }

 private:
  std::unordered_map<Hash, Shared<T>> known_;
};

}  // namespace ods
