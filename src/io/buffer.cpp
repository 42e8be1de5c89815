#include "io/buffer.hpp"

#include <algorithm>

namespace ods::io {

std::span<char> Buffer::spare(std::size_t count) {
  if (!bytes_ || size_ + count > capacity_) {
    const std::size_t needed = size_ + count;
    capacity_ = needed + needed / 2;
    // NOLINTNEXTLINE(modernize-avoid-c-arrays)
    auto larger = std::make_unique_for_overwrite<char[]>(capacity_ + kPadding);
    std::ranges::copy(text(), larger.get());
    bytes_ = std::move(larger);
  }
  return {bytes_.get() + size_, count};
}

void Buffer::append(std::string_view text) {
  std::ranges::copy(text, spare(text.size()).data());
  size_ += text.size();
}

void Buffer::assign(std::string_view text) {
  size_ = 0;
  append(text);
}

std::string_view Buffer::padded_text() {
  std::fill_n(spare(0).data(), kPadding, '\0');
  return text();
}

}  // namespace ods::io
