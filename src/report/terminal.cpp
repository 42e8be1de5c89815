#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "core/text.hpp"
#include "core/unicode.hpp"
#include "report/ci_log.hpp"
#include "report/page.hpp"

namespace ods::report {
namespace {

constexpr std::size_t kGutter = 2;
constexpr std::size_t kNarrowestColumn = 4;

/// Removes and returns one line's worth of printable text, broken after a space or a name's separator if it
/// can be.
std::string_view take_line(std::string_view& text, std::size_t width) {
  if (text.size() <= width) return std::exchange(text, {});
  const std::string_view whole = text;
  std::string_view line = take_columns(text, width);
  if (!text.empty() && text.front() != ' ') {
    auto stop = line.rfind(' ');
    if (stop == std::string_view::npos || stop < line.size() / 3) stop = line.find_last_of("_./,");
    if (stop != std::string_view::npos && stop >= line.size() / 3) line = line.substr(0, stop + 1);
  }
  text = trim(whole.substr(line.size()));
  return line.substr(0, line.find_last_not_of(' ') + 1);
}

/// The start of a message names what happened, and its end often names the cause.
std::string without_middle(std::string_view text, std::size_t width) {
  if (printable_width(text) <= width) return std::string(text);
  const std::string start(take_columns(text, (width - 1) / 2));
  const std::size_t rest = width - 1 - printable_width(start);
  while (printable_width(text) > rest) {
    take_columns(text, std::max<std::size_t>((printable_width(text) - rest) / 2, 1));
  }
  return start + "…" + std::string(text);
}

class TerminalWriter {
 public:
  explicit TerminalWriter(const Terminal& terminal) : terminal_(terminal) {}

  void operator()(const Gap& /*gap*/) {
    if (!out_.empty() && !out_.ends_with("\n\n")) out_ += '\n';
  }

  void operator()(const Heading& heading) {
    (*this)(Gap{});
    write_wrapped(heading.text.text, heading.text.style == Style::Plain ? Style::Strong : heading.text.style,
                  0);
  }

  void operator()(const Line& line) {
    write_wrapped(line.text.text, line.text.style, 2 * static_cast<std::size_t>(line.depth));
  }

  void operator()(const Snippet& snippet) {
    for (const std::string_view line : split(trim(snippet.text), '\n')) {
      out_.append("    ").append(printable(line)) += '\n';
    }
  }

  void operator()(const Table& table) {
    std::vector<Text> headings;
    for (const Column& column : table.columns) {
      std::string capitals(column.heading);
      for (char& c : capitals) c = is_letter(c) ? static_cast<char>(c & ~0x20) : c;
      headings.emplace_back(std::move(capitals), Style::Dim);
    }
    const std::vector<std::size_t> widths = fit_columns(table);
    if (std::ranges::any_of(headings, [](const Text& heading) { return !heading.text.empty(); })) {
      write_row(headings, table, widths);
    }
    for (const auto& row : table.rows) write_row(row, table, widths);
  }

  std::string take() && { return std::move(out_); }

 private:
  void write(std::string_view text, Style style) {
    constexpr std::array<std::string_view, 6> kCodes{"",         "\x1b[1m",  "\x1b[2m",
                                                     "\x1b[32m", "\x1b[33m", "\x1b[31m"};
    const bool is_styled = terminal_.has_color && style != Style::Plain && !text.empty();
    if (is_styled) out_ += kCodes.at(static_cast<std::size_t>(style));
    out_ += text;
    if (is_styled) out_ += "\x1b[0m";
  }

  void end_line() {
    while (out_.ends_with(' ')) out_.pop_back();
    out_ += '\n';
  }

  void write_wrapped(std::string_view text, Style style, std::size_t indent) {
    const std::string shown = printable(text);
    for (std::string_view rest = shown; !rest.empty();) {
      // An item's later lines hang, so that each item's start shows.
      const std::size_t margin = indent > 0 && rest.size() < shown.size() ? indent + 2 : indent;
      out_.append(margin, ' ');
      write(take_line(rest, std::max(terminal_.width, margin + kNarrowestColumn) - margin), style);
      end_line();
    }
  }

  [[nodiscard]] std::vector<std::size_t> fit_columns(const Table& table) const {
    std::vector<std::size_t> widths;
    widths.reserve(table.columns.size());
    for (const Column& column : table.columns) widths.push_back(column.heading.size());
    for (const auto& row : table.rows) {
      for (std::size_t i = 0; i < row.size(); ++i) {
        widths[i] = std::max(widths[i], std::min(printable_width(row[i].text), terminal_.width));
      }
    }
    std::size_t total = std::accumulate(widths.begin(), widths.end(), kGutter * (widths.size() - 1));
    for (; total > terminal_.width; --total) {
      std::size_t& widest = *std::ranges::max_element(widths);
      if (widest <= kNarrowestColumn) break;
      --widest;
    }
    return widths;
  }

  void write_row(const std::vector<Text>& row, const Table& table, const std::vector<std::size_t>& widths) {
    shown_.resize(row.size());
    rests_.resize(row.size());
    for (std::size_t i = 0; i < row.size(); ++i) {
      shown_[i] = printable(row[i].text);
      if (table.has_one_line_rows) shown_[i] = without_middle(shown_[i], widths[i]);
      rests_[i] = shown_[i];
    }
    // A name is easier to read, and to search for, on a line of its own than in pieces.
    if (rests_[0].size() > widths[0] && printable_width(rests_[0]) > widths[0]) {
      write_wrapped(std::exchange(rests_[0], {}), row[0].style, 0);
    }
    do {
      for (std::size_t i = 0; i < row.size(); ++i) {
        const std::string_view line = take_line(rests_[i], widths[i]);
        const std::size_t padding = widths[i] - std::min(printable_width(line), widths[i]);
        if (table.columns[i].is_numeric) out_.append(padding, ' ');
        write(line, row[i].style);
        if (i + 1 < row.size()) out_.append(kGutter + (table.columns[i].is_numeric ? 0 : padding), ' ');
      }
      end_line();
    } while (!std::ranges::all_of(rests_, &std::string_view::empty));
  }

  const Terminal& terminal_;
  std::string out_;
  std::vector<std::string> shown_;
  std::vector<std::string_view> rests_;
};

}  // namespace

std::string to_terminal(const Page& page, const Terminal& terminal) {
  const Terminal bounded{terminal.width == SIZE_MAX ? page.width_in_pipe : terminal.width,
                         terminal.has_color};
  TerminalWriter writer(bounded);
  for (const auto& block : page.blocks) std::visit(writer, block);
  return without_ci_commands(std::move(writer).take());
}

}  // namespace ods::report
