#include "io/json_cache.hpp"

#include <utility>

namespace ods::json {

Value CachingParser::Parsed::parse(std::string_view new_text) {
  value = {};
  text.assign(new_text);
  return value = document.parse(text);
}

Value CachingParser::parse(std::string_view text) {
  // Where no text comes back, looking for them all would cost a third as much as parsing them.
  constexpr std::size_t kPatience = 2048;
  constexpr std::size_t kSampledOneIn = 16;
  ++misses_;
  if (misses_ > kPatience && misses_ % kSampledOneIn != 0) return once_.parse(text);

  const Hash hash = hash_text(text);
  Slot& slot = slots_[hash % slots_.size()];
  const bool is_kept = slot.kept && !slot.kept->value.is_missing() && slot.kept->text.text() == text;
  // Keeping texts that never come back would only push everything else out of the processor's cache.
  if (!is_kept && std::exchange(slot.last_seen, hash) != hash) return once_.parse(text);
  misses_ = 0;
  if (is_kept) return slot.kept->value;
  if (!slot.kept) slot.kept = std::make_unique<Parsed>();
  return slot.kept->parse(text);
}

}  // namespace ods::json
