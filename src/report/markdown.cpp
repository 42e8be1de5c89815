#include "core/text.hpp"
#include "core/unicode.hpp"
#include "report/ci_log.hpp"
#include "report/page.hpp"

namespace ods::report {
namespace {

// GitHub makes links and mentions after it has read escapes, so only a character between the parts stops it.
constexpr std::string_view kWordJoiner = "&#8288;";

bool would_link(std::string_view before, std::string_view from) {
  const bool word_follows = from.size() > 1 && is_word_char(from[1]);
  return (from.front() == '@' && word_follows) || (from.front() == '#' && word_follows) ||
         from.starts_with("://") ||
         (from.front() == '.' && before.size() >= 3 && to_lower(before.substr(before.size() - 3)) == "www");
}

bool is_markup(std::string_view before, std::string_view from) {
  switch (from.front()) {
    case '\\':
    case '`':
    case '*':
    case '[':
    case ']':
    case '|':
    case '~':
    case '$':
    case '#': return true;
    case '_': {
      // Inside a word it means nothing, and names are full of them.
      const auto is_alphanumeric = [](char c) { return is_letter(c) || is_digit(c); };
      const auto last = before.find_last_not_of('_');
      const auto next = from.find_first_not_of('_');
      return last == std::string_view::npos || next == std::string_view::npos ||
             !is_alphanumeric(before[last]) || !is_alphanumeric(from[next]);
    }
    case '-':
    case '+':
    case '=': return before.empty();
    case '.':
    case ')': return !before.empty() && before.find_first_not_of("0123456789") == std::string_view::npos;
    default: return false;
  }
}

class MarkdownWriter {
 public:
  void operator()(const Gap& /*gap*/) {}

  void operator()(const Heading& heading) {
    start_block();
    out_ += "### ";
    write(heading.text.text);
    out_ += '\n';
  }

  void operator()(const Line& line) {
    if (line.depth == 0 || !in_list_) start_block();
    in_list_ = line.depth > 0;
    if (in_list_) out_.append(2 * static_cast<std::size_t>(line.depth - 1), ' ') += "- ";
    write(line.text.text);
    out_ += '\n';
  }

  void operator()(const Snippet& snippet) {
    start_block();
    // Every line has the prefix, so none can end the block.
    out_ += "```yaml\n";
    for (const std::string_view line : split(trim(snippet.text), '\n')) {
      out_.append("    ").append(printable(line)) += '\n';
    }
    out_ += "```\n";
  }

  void operator()(const Table& table) {
    start_block();
    for (const Column& column : table.columns) out_.append("| ").append(column.heading) += ' ';
    out_ += "|\n";
    for (const Column& column : table.columns) out_ += column.is_numeric ? "|--:" : "|---";
    out_ += "|\n";
    for (const auto& row : table.rows) {
      for (const Text& cell : row) {
        out_ += "| ";
        write(cell.text);
        out_ += ' ';
      }
      out_ += "|\n";
    }
  }

  std::string take() && { return std::move(out_); }

 private:
  void start_block() {
    if (!out_.empty()) out_ += '\n';
    in_list_ = false;
  }

  void write(std::string_view raw) {
    const std::string shown = printable(raw);
    const std::string_view text = trim(shown);
    for (std::size_t i = 0; i < text.size(); ++i) {
      const char c = text[i];
      if (is_letter(c) || is_digit(c) || c == ' ') {
        out_ += c;
      } else if (c == '<' || c == '>') {
        out_ += c == '<' ? "&lt;" : "&gt;";
      } else if (c == '&') {
        out_ += "&amp;";
      } else {
        if (is_markup(text.substr(0, i), text.substr(i))) out_ += '\\';
        out_ += c;
        if (would_link(text.substr(0, i), text.substr(i))) out_ += kWordJoiner;
      }
    }
  }

  std::string out_;
  bool in_list_ = false;
};

}  // namespace

std::string to_markdown(const Page& page) {
  MarkdownWriter writer;
  for (const auto& block : page.blocks) std::visit(writer, block);
  return without_ci_commands(std::move(writer).take());
}

}  // namespace ods::report
