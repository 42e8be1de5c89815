#include "support/entries.hpp"

#include <fmt/format.h>
#include <simdjson.h>
#include <sys/mman.h>

namespace ods::test {
namespace {

// Both sides are spelled in one notation, each by its own walk. Of a number, only its place is compared.
// NOLINTBEGIN(misc-no-recursion)

std::string spell(json::Value value) {
  std::string text;
  for (const auto [key, member] : value.members()) text += fmt::format("{}:{},", key, spell(member));
  for (const json::Value element : value.elements()) text += spell(element) + ',';
  if (value.is_object()) return '{' + text + '}';
  if (value.is_array()) return '[' + text + ']';
  if (value.is_string()) return fmt::format("'{}'", value.string());
  return value.is_set() && !value.is_true() && !value.is_false() ? "#" : std::string(value.raw());
}

std::string spell(simdjson::dom::element value) {
  std::string text;
  if (value.is_object()) {
    for (const auto member : simdjson::dom::object(value)) {
      text += fmt::format("{}:{},", member.key, spell(member.value));
    }
    return '{' + text + '}';
  }
  if (value.is_array()) {
    for (const auto element : simdjson::dom::array(value)) text += spell(element) + ',';
    return '[' + text + ']';
  }
  if (value.is_string()) return fmt::format("'{}'", std::string_view(value));
  return value.is_number() ? "#" : simdjson::minify(value);
}

// NOLINTEND(misc-no-recursion)

template <class Value>
std::string spell_entry(std::string_view section, std::string_view key, Value value) {
  return fmt::format("{}/{}={}", section, key, spell(value));
}

// NOLINTNEXTLINE(misc-no-recursion)
void add_entries(std::vector<std::string>& entries, const std::string& path, simdjson::dom::object section,
                 std::size_t depth) {
  for (const auto entry : section) {
    if (depth > 1 && entry.value.is_object()) {
      add_entries(entries, fmt::format("{}/{}", path, entry.key), entry.value, depth - 1);
    } else {
      entries.push_back(spell_entry(path, entry.key, entry.value));
    }
  }
}

class SpellingBatch final : public json::Batch {
 public:
  explicit SpellingBatch(std::vector<std::string>& whole) : whole_(whole) {}

  void section(const json::Position& /*inside*/) override {}
  void entry(const json::Entry& entry) override {
    std::string path;
    for (const std::string& outer : entry.outer) path += outer + '/';
    part_.push_back(spell_entry(path.append(entry.section), entry.key, entry.value));
  }
  void commit() override { whole_.append_range(part_); }
  void clear() override { part_.clear(); }

 private:
  std::vector<std::string>& whole_;
  std::vector<std::string> part_;
};

}  // namespace

MemoryFile::MemoryFile(std::string_view text)
    : file(::memfd_create("test", MFD_CLOEXEC), "test"),
      path(fmt::format("/proc/self/fd/{}", file.descriptor())) {
  io::write_all(file.descriptor(), text, path);
}

std::vector<std::string> streamed_entries(std::string_view text, json::StreamOptions options) {
  // The worst guesser there is: any comma may end an entry.
  if (options.guess.looks_like_entry == nullptr) {
    options.guess.looks_like_entry = [](std::string_view /*following*/) { return true; };
  }
  std::vector<std::string> entries;
  json::stream_entries(io::File::open(MemoryFile(text).path), options,
                       [&] { return std::make_unique<SpellingBatch>(entries); });
  return entries;
}

std::optional<std::vector<std::string>> parsed_entries(std::string_view text, std::size_t section_depth) {
  simdjson::dom::parser parser;
  simdjson::dom::object root;
  const simdjson::padded_string padded(text);
  if (parser.parse(padded).get(root) != simdjson::SUCCESS) return std::nullopt;
  std::vector<std::string> entries;
  for (const auto section : root) {
    if (section.value.is_object()) {
      add_entries(entries, std::string(section.key), section.value, section_depth);
    } else if (section.value.is_array()) {
      for (const auto entry : simdjson::dom::array(section.value)) {
        entries.push_back(spell_entry(section.key, "", entry));
      }
    } else {
      entries.push_back(spell_entry(section.key, "", section.value));
    }
  }
  return entries;
}

}  // namespace ods::test
