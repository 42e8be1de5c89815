#include "cli/completion.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/grammar.hpp"
#include "core/text.hpp"

namespace ods::cli {
namespace {

std::string command_names() {
  std::vector<std::string_view> names;
  for (const Command& command : all_commands()) names.push_back(command.name);
  return fmt::format("{}", fmt::join(names, " "));
}

std::string bash_script() {
  std::string cases;
  for (const Command& command : all_commands()) {
    std::vector<std::string_view> flags{"--help"};
    for (const Option& option : command.options()) {
      if (option.is_positional()) continue;
      for (const std::string_view name : split(option.names, ',')) {
        flags.push_back(name);
        if (!option.choices.empty()) {
          cases += fmt::format("    \"state {} {}\") words='{}' ;;\n", command.name, name,
                               fmt::join(option.choices, " "));
        }
      }
    }
    cases += fmt::format("    \"state {} \"*) [[ $current == -* ]] && words='{}' ;;\n", command.name,
                         fmt::join(flags, " "));
  }
  return fmt::format(R"sh(_ods() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} words=
  case "$COMP_CWORD ${{COMP_WORDS[1]}}" in
    "1 "*) words='state completion --help --version' ;;
    "2 state") words='{}' ;;
    "2 completion") words='bash zsh fish' ;;
  esac
  [[ -n $words ]] || case "${{COMP_WORDS[1]}} ${{COMP_WORDS[2]}} ${{COMP_WORDS[COMP_CWORD-1]}}" in
{}  esac
  COMPREPLY=($(compgen -W "$words" -- "$current"))
}}
complete -o default -F _ods ods
)sh",
                     command_names(), cases);
}

std::string fish_script() {
  std::string script = fmt::format(
      "complete -c ods -n __fish_use_subcommand -f -a 'state completion'\n"
      "complete -c ods -n '__fish_seen_subcommand_from completion' -f -a 'bash zsh fish'\n"
      "complete -c ods -n '__fish_seen_subcommand_from state; and not __fish_seen_subcommand_from {0}' -f -a "
      "'{0}'\n",
      command_names());
  for (const Command& command : all_commands()) {
    for (const Option& option : command.options()) {
      if (option.is_positional()) continue;
      script += fmt::format("complete -c ods -n '__fish_seen_subcommand_from {}' -d \"{}\"", command.name,
                            option.help);
      for (const std::string_view name : split(option.names, ',')) {
        script += name.starts_with("--") ? fmt::format(" -l {}", name.substr(2))
                                         : fmt::format(" -s {}", name.substr(1));
      }
      if (!option.value_name.empty()) script += option.value_name == "PATH" ? " -r" : " -x";
      if (!option.choices.empty()) script += fmt::format(" -a '{}'", fmt::join(option.choices, " "));
      script += '\n';
    }
  }
  return script;
}

}  // namespace

std::string completion_script(std::string_view shell) {
  if (shell == "fish") return fish_script();
  return (shell == "zsh" ? "autoload -U +X bashcompinit && bashcompinit\n" : "") + bash_script();
}

}  // namespace ods::cli
