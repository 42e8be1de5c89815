#include "warehouse/template.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "warehouse/texts.hpp"

namespace ods::warehouse {
namespace {

constexpr std::string_view kBlockStart = "{% block ";
constexpr std::string_view kBlockEnd = "{% endblock %}";

/// Removes what comes before `mark`, and the mark, and returns the former. Without a mark that is everything.
std::string_view take_until(std::string_view& text, std::string_view mark) {
  const std::string_view taken = text.substr(0, text.find(mark));
  text.remove_prefix(std::min(text.size(), taken.size() + mark.size()));
  return taken;
}

std::string_view text_of(std::string_view adapter) {
  std::string_view portable;
  for (const AdapterText& file : kAdapterTexts) {
    if (file.adapter == adapter) return file.text;
    if (file.adapter == "portable") portable = file.text;
  }
  return portable;
}

std::string fill_blocks(std::string_view shared, std::string_view own) {
  std::string text(take_until(shared, kBlockStart));
  while (!shared.empty()) {
    const std::string tag = std::string(kBlockStart).append(take_until(shared, kBlockEnd));
    std::string_view block = own;
    take_until(block, tag);
    text.append(take_until(block, kBlockEnd)).append(take_until(shared, kBlockStart));
  }
  return text;
}

std::string without_comments(std::string_view jinja) {
  std::string text;
  while (!jinja.empty()) {
    text += take_until(jinja, "{#");
    take_until(jinja, "#}");
  }
  return text;
}

std::string without_indentation(std::string_view jinja) {
  std::string text;
  for (const std::string_view indented : split(jinja, '\n')) {
    const std::string_view line = trim(indented);
    if (line.empty()) continue;
    // A line break between two tags would be output, once for each turn of the loops around it.
    const bool is_between_tags = text.ends_with("%}") && line.starts_with("{%");
    if (!text.empty() && !is_between_tags) text += '\n';
    text += line;
  }
  return text;
}

}  // namespace

bool has_own_survey(std::string_view adapter) {
  return std::ranges::contains(kAdapterTexts, adapter, &AdapterText::adapter);
}

std::string template_for(std::string_view adapter) {
  return without_indentation(without_comments(fill_blocks(kSharedText, text_of(adapter))));
}

}  // namespace ods::warehouse
