#pragma once

#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>

#include "io/frames.hpp"

namespace ods::arrow_helpers {

/// Gathers frames for standard output.
class FrameWriter {
 public:
  using Tag = frames::Tag;

  void add(Tag tag, std::size_t size = 0) {
    const frames::Frame frame{tag, static_cast<std::uint32_t>(size)};
    bytes_.append(reinterpret_cast<const char*>(&frame), sizeof frame);
  }

  void add(Tag tag, std::string_view text) {
    add(tag, text.size());
    bytes_ += text;
  }

  void add_edit(frames::Kept kept, std::string_view middle) {
    add(Tag::Edit, middle.size());
    bytes_.append(reinterpret_cast<const char*>(&kept), sizeof kept).append(middle);
  }

  [[nodiscard]] std::size_t size() const { return bytes_.size(); }

  /// Drops what has not been flushed.
  void clear() { bytes_.clear(); }

  void flush() {
    if (std::fwrite(bytes_.data(), 1, bytes_.size(), stdout) != bytes_.size() || std::fflush(stdout) != 0) {
      std::_Exit(1);
    }
    bytes_.clear();
  }

 private:
  std::string bytes_;
};

}  // namespace ods::arrow_helpers
