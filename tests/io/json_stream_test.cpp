#include <doctest/doctest.h>
#include <fmt/format.h>

#include <array>
#include <random>

#include "support/entries.hpp"
#include "support/errors.hpp"
#include "support/manifests.hpp"

namespace ods::test {
namespace {

/// Random JSON whose strings look like the boundaries between entries.
class TrickyJson {
 public:
  explicit TrickyJson(unsigned seed) : random_(seed) {}

  std::string document() { return container(true, 0); }

 private:
  std::size_t below(std::size_t limit) { return random_() % limit; }

  std::string space() { return std::array{"", "", " ", "\r\n  ", "\t"}.at(below(5)); }

  std::string string() {
    constexpr std::array kPieces{"model.a.b", "}, ", R"(\")", R"(\\)", R"(\": {)",  "]",
                                 "{",         ",",   "é",     R"(\n)", R"(\u00e9)", "😀"};
    std::string text = "\"";
    for (std::size_t left = below(6); left > 0; --left) text += kPieces.at(below(kPieces.size()));
    return text + '"';
  }

  std::string container(bool is_object, int depth) {  // NOLINT(misc-no-recursion)
    std::string text = is_object ? "{" : "[";
    for (std::size_t left = below(depth < 2 ? 9 : 4); left > 0; --left) {
      text += space();
      if (is_object) text += string().append(space()).append(":");
      text += space();
      if (const std::size_t kind = below(depth > 4 ? 2 : 5); kind >= 2) {
        text += container(kind != 2, depth + 1);
      } else {
        text += kind == 0 ? string() : std::array{"null", "true", "false", "0", "-12.5e3"}.at(below(5));
      }
      text += space() + (left > 1 ? "," : "");
    }
    return text + (is_object ? "}" : "]");
  }

  std::mt19937 random_;
};

bool never_guess(std::string_view /*following*/) { return false; }

TEST_CASE("the stream agrees with a whole parse at any window size, thread count and depth") {
  for (unsigned seed = 0; seed < 120; ++seed) {
    const std::string text = TrickyJson(seed).document();
    const std::size_t depth = 1 + seed % 3;
    const auto expected = parsed_entries(text, depth).value();
    for (const std::size_t window : {1UL, 7UL, 64UL, 300UL, 100'000UL}) {
      CAPTURE(seed);
      CAPTURE(window);
      REQUIRE(
          streamed_entries(text, {.window_bytes = window, .threads = 1 + seed % 4, .section_depth = depth}) ==
          expected);
      REQUIRE(streamed_entries(text, {.guess = {never_guess},
                                      .window_bytes = window,
                                      .threads = 1 + seed % 2,
                                      .section_depth = depth}) == expected);
    }
  }
}

TEST_CASE("the stream agrees with a whole parse of real manifests") {
  for (const char* name : {"dbt-1.10", "dbt-2.0"}) {
    const std::string text = fixture_manifest(name);
    CHECK(streamed_entries(text, {.window_bytes = 5000, .threads = 3}) == parsed_entries(text));
  }
}

TEST_CASE("a damaged byte is refused whenever a whole parse refuses it") {
  std::mt19937 random(7);
  int refused = 0;
  for (unsigned seed = 0; seed < 1500; ++seed) {
    std::string text = TrickyJson(seed % 50).document();
    text[random() % text.size()] = std::string_view("{}[]\",: x0").at(random() % 10);
    CAPTURE(text);
    const json::StreamOptions options{
        .window_bytes = 1 + random() % 200, .threads = 1, .section_depth = 1 + seed % 3};
    if (const auto expected = parsed_entries(text, options.section_depth)) {
      REQUIRE(streamed_entries(text, options) == *expected);
    } else if (!text.contains("\\u")) {  // A lone surrogate is allowed here, and not there.
      REQUIRE_THROWS_AS(streamed_entries(text, options), Error);
      ++refused;
    }
  }
  CHECK(refused > 100);
}

TEST_CASE("what Python's writer leaves behind does no harm") {
  const auto entries =
      streamed_entries(R"({"a": [NaN, Infinity, -Infinity, 123456789012345678901234567890, "\ud800"]})", {});
  CHECK(entries == std::vector<std::string>{"a/=#", "a/=#", "a/=#", "a/=#", R"(a/='\ud800')"});
}

TEST_CASE("a word is a value only when it is whole") {
  for (const std::string_view word : {"nullx", "nul", "truee", "false1", "null null", "{]", "[}", "{ ,}"}) {
    CAPTURE(word);
    CHECK_THROWS_AS(streamed_entries(fmt::format(R"({{"a": {{"b": [{}]}}}})", word), {}), Error);
  }
}

TEST_CASE("a key is found wherever an escape stands in it") {
  for (const std::string_view key : {"a", "abc", "abcd", "materialized"}) {
    for (std::size_t at = 0; at < key.size(); ++at) {
      io::Buffer text;
      text.assign(fmt::format(R"({{"abcde": 0, "{}\u{:04x}{}" : true, "z": 0}})", key.substr(0, at),
                              int{key[at]}, key.substr(at + 1)));
      CAPTURE(text.text());
      json::Document document;
      CHECK(document.parse(text)[key].is_true());
    }
  }
}

TEST_CASE("limits hold exactly, at any window size") {
  const auto nested = [](std::size_t levels) {
    return R"({"a":)" + std::string(levels - 1, '[') + std::string(levels - 1, ']') + "}";
  };
  const auto sized = [](std::size_t bytes) {
    return R"({"a": {"b": 1, "c": ")" + std::string(bytes, 'x') + R"(", "d": 1}})";
  };
  for (const std::size_t window : {50UL, 4096UL}) {
    const json::StreamOptions options{.window_bytes = window, .most_entry_bytes = 1U << 20U};
    CHECK(streamed_entries(nested(1000), options).size() == 1);
    CHECK(fails_with([&] { streamed_entries(nested(1001), options); }, "1000 levels"));
    CHECK(streamed_entries(sized((1U << 20U) - 20), options).size() == 3);
    CHECK(fails_with([&] { streamed_entries(sized(1U << 20U), options); }, "limit of 1 MB"));
  }
}

}  // namespace
}  // namespace ods::test
