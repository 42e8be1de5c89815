#include "fuzz/fuzzer.hpp"
#include "support/entries.hpp"

namespace ods::test {
namespace {

std::optional<std::vector<std::string>> try_stream(std::string_view text,
                                                   const json::StreamOptions& options) {
  try {
    return streamed_entries(text, options);
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace

void fuzz(std::string_view input) {
  // The first 64 bytes are always read in one piece, so the cuts must fall after them.
  const std::string text = std::string(64, ' ').append(input);
  json::StreamOptions options{.threads = 1, .section_depth = 1 + input.size() % 3};
  const auto whole = try_stream(text, options);
  options.window_bytes = 1 + input.size() % 23;
  require(try_stream(text, options) == whole);
  options.guess = {[](std::string_view) { return false; }};
  require(try_stream(text, options) == whole);
  if (const auto parsed = parsed_entries(text, options.section_depth);
      parsed && input.size() < json::kMostDepth) {
    require(whole == parsed);
  }
}

}  // namespace ods::test
