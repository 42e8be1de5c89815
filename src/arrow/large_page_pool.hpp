#pragma once

#include <arrow/memory_pool.h>

#include <cstddef>
#include <cstdint>

#include "io/platform.hpp"

namespace ods::arrow_helpers {

/// The system's memory, in large pages where it can be. A page of Parquet can unpack to 100 MB.
class LargePagePool final : public arrow::ProxyMemoryPool {
 public:
  LargePagePool() : ProxyMemoryPool(arrow::system_memory_pool()) {}

  using ProxyMemoryPool::Reallocate;

  /// Arrow's buffers start empty, and grow through this.
  arrow::Status Reallocate(std::int64_t old_size, std::int64_t size, std::int64_t alignment,
                           std::uint8_t** out) override {
    ARROW_RETURN_NOT_OK(ProxyMemoryPool::Reallocate(old_size, size, alignment, out));
    io::platform::prefer_large_pages(*out, static_cast<std::size_t>(size));
    return arrow::Status::OK();
  }
};

}  // namespace ods::arrow_helpers
