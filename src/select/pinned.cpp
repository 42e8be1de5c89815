#include "select/pinned.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "core/unicode.hpp"

namespace ods::select {
namespace {

/// A plain fqn would also take everything in a folder of that name; a glob must match the whole.
std::string whole_match_glob(std::string_view text) {
  std::string glob;
  while (!text.empty()) {
    const Character character = take_character(text);
    const bool is_plain = character.code > 0x7F || is_word_char(character.text.front()) ||
                          character.code == '.' || character.code == '-';
    if (!is_plain || character.is_control()) {
      glob += '?';  // A selector has no way to escape a space or comma.
    } else if (text.empty()) {
      glob += fmt::format("[{}]", character.text);
    } else {
      glob += character.text;
    }
  }
  return glob;
}

}  // namespace

std::string pinned_selector(const Project& project, std::span<const NodeIndex> nodes) {
  if (nodes.empty()) return "resource_type:model,resource_type:seed";
  std::string selector;
  for (const NodeIndex index : nodes) {
    const Node& node = project.nodes[index];
    selector += fmt::format("{}fqn:{},package:{},resource_type:{}", selector.empty() ? "" : " ",
                            whole_match_glob(node.identity->fqn), whole_match_glob(node.package()),
                            to_string(node.type));
  }
  return selector;
}

}  // namespace ods::select
