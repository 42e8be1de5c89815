#include "report/ci_log.hpp"

#include "core/text.hpp"

namespace ods::report {

std::string without_ci_commands(std::string text) {
  if (!text.contains("::")) return text;
  std::string safe;
  for (std::string_view line : split(text, '\n')) {
    safe += take_while(line, is_space);
    if (line.starts_with("::")) safe += '\\';
    safe.append(line) += '\n';
  }
  safe.pop_back();
  return safe;
}

}  // namespace ods::report
