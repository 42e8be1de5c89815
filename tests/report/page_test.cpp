#include "report/page.hpp"

#include <doctest/doctest.h>

#include "core/text.hpp"
#include "core/unicode.hpp"
#include "io/json_writer.hpp"

namespace ods::report {
namespace {

Page table_of(const std::string& name) {
  Page page;
  page.table({{{"Node"}, {"Lag", true}}, {{name, "4h"}, {"abcdef", "1d 2h"}}});
  return page;
}

std::string markdown_of(const std::string& text) {
  Page page;
  page.line(text);
  return std::string(trim(to_markdown(page)));
}

TEST_CASE("columns are aligned by display width") {
  CHECK(to_terminal(table_of("注文e\u0301"), {}) == "NODE      LAG\n注文e\u0301      4h\nabcdef  1d 2h\n");
}

TEST_CASE("no line starts a CI command, wherever it is wrapped") {
  Page page = table_of("a ::error::b");
  page.line("::error::first, and then ::error::second");
  std::string all = to_markdown(page);
  for (std::size_t width = 8; width < 50; ++width) all += to_terminal(page, {width});
  CHECK(all.contains("\n\\::error::second"));
  for (const std::string_view line : split(all, '\n')) CHECK_FALSE(trim(line).starts_with("::"));
}

TEST_CASE("a table is wrapped to the terminal and loses no text") {
  const std::string name = "注文_a_rather_long_model_name_that_cannot_fit_注文注文注文注文注文注文注文注文";
  for (std::size_t width = 12; width < 90; ++width) {
    const std::string text = to_terminal(table_of(name), {width, false});
    std::string first_column;
    for (const std::string_view line : split(text, '\n')) {
      REQUIRE(printable_width(line) <= width);
      first_column += line.substr(0, line.find(' '));
    }
    REQUIRE(first_column.find(name) != std::string::npos);
  }
}

TEST_CASE("control characters are spelled out everywhere") {
  // NOLINTNEXTLINE(misc-misleading-bidirectional): that is what is being tested
  const std::string hostile = "a\x1b[2J\r\u009b\u202e\xff";
  CHECK(printable(hostile) == "a\\x1b[2J\\x0d\\x9b\\u202e\uFFFD");
  CHECK(std::move(json::Writer(0).value(hostile)).take() == "\"a\\u001b[2J\\u000d\\u009b\\u202e\uFFFD\"");
}

TEST_CASE("Markdown in text stays text") {
  CHECK(markdown_of("stg_orders__v2") == "stg_orders__v2");
  CHECK(markdown_of("_a_ *b* `c` |d| [e](f) <g> &h;") ==
        R"(\_a\_ \*b\* \`c\` \|d\| \[e\](f) &lt;g&gt; &amp;h;)");
  CHECK(markdown_of("- a\n# b") == R"(\- a \# b)");
  CHECK(markdown_of("1. a") == R"(1\. a)");
  CHECK(markdown_of("@team http://x") == "@&#8288;team http:&#8288;//x");
}

}  // namespace
}  // namespace ods::report
