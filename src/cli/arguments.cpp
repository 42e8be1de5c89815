#include "cli/arguments.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "cli/commands.hpp"
#include "cli/completion.hpp"
#include "cli/grammar.hpp"
#include "cli/selector_words.hpp"
#include "core/text.hpp"
#include "ods/error.hpp"

namespace ods::cli {
namespace {

constexpr std::string_view kOverview = R"(Examples:
  ods state policies                     what each model's settings add up to
  ods state audit --max-tolerance 4h     reject bad settings in CI
  ods state build -- --target prod       build only what is due

Exit status: 0 done, 1 the answer is no, 2 no answer.)";

void add_option(CLI::App& app, const Option& option, Arguments& arguments) {
  const auto store = [&arguments, option](const std::vector<std::string>& values) {
    try {
      for (const std::string& value : values) option.store(arguments, value);
    } catch (const Error& error) {
      throw CLI::ValidationError(std::string(split(option.names, ',').back()), error.what());
    }
  };
  if (option.value_name.empty()) {
    app.add_flag_callback(std::string(option.names), [store] { store({""}); }, std::string(option.help));
    return;
  }
  const auto store_all = [store](const CLI::results_t& values) {
    store(values);
    return true;
  };
  CLI::Option* added = app.add_option(std::string(option.names), store_all, std::string(option.help));
  added->required(option.is_required);
  if (option.is_positional()) return;
  added->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  added->type_name(option.choices.empty() ? std::string(option.value_name)
                                          : fmt::format("{}", fmt::join(option.choices, "|")));
}

void add_command(CLI::App& state, const Command& command, Arguments& arguments) {
  CLI::App* app = state.add_subcommand(std::string(command.name), std::string(command.help));
  // Only the command that is used pays for building its options.
  app->preparse_callback([app, &command, &arguments](std::size_t /*remaining*/) {
    arguments.command = command.run;
    app->footer(fmt::format("Examples:\n{}", command.examples));
    for (const Option& option : command.options()) add_option(*app, option, arguments);
  });
}

bool takes_dbt_flags(const std::string& command) {
  return is_one_of(command, std::array{"build", "plan", "record", "survey"});
}

/// Moves flags that come before the command, as in `ods -q state plan`, to after it.
void put_command_first(std::vector<std::string>& words) {
  const auto state = std::ranges::find(words, "state");
  const auto command = std::find_if(state, words.end(), [](const std::string& word) {
    return std::ranges::contains(all_commands(), word, &Command::name);
  });
  if (command == words.end() || (state != words.begin() && !words.front().starts_with('-'))) return;
  std::rotate(words.begin(), state, state + 1);
  std::rotate(words.begin() + 1, command, command + 1);
}

std::string describe_misuse(const CLI::App& ods, const CLI::App& state, const CLI::ParseError& error) {
  const auto used = state.get_subcommands();
  if (!used.empty()) {
    return fmt::format("{}. See ods state {} --help", error.what(), used.front()->get_name());
  }
  std::vector<std::string_view> names;
  for (const Command& command : all_commands()) names.push_back(command.name);
  const auto unknown = ods.remaining(true);
  if (!unknown.empty() && !unknown.front().starts_with('-')) {
    const auto misses = near_misses(unknown.front(), names);
    return fmt::format(
        "there is no command '{}'. {}", unknown.front(),
        misses.empty() ? "See ods --help" : fmt::format("Did you mean ods state {}?", misses.front()));
  }
  return fmt::format("{}. Run ods state {}, or see ods --help", error.what(), fmt::join(names, "|"));
}

}  // namespace

std::variant<Arguments, Answer> parse_arguments(std::vector<std::string> words) {
  Arguments arguments;
  if (const auto dashes = std::ranges::find(words, "--");
      dashes != words.end() && std::any_of(words.begin(), dashes, takes_dbt_flags)) {
    arguments.dbt_flags.assign(dashes + 1, words.end());
    words.erase(dashes, words.end());
  }
  put_command_first(words);
  words = repeat_selector_flags(words);
  std::ranges::reverse(words);

  CLI::App ods("Shows what dbt's freshness settings add up to, and builds only what is due.", "ods");
  ods.require_subcommand(1)->set_version_flag("--version", "ods " ODS_VERSION);
  ods.get_formatter()->column_width(32);
  CLI::App& state =
      *ods.add_subcommand("state", "Policies, audits, lag and the build gate")->require_subcommand(1);
  for (const Command& command : all_commands()) add_command(state, command, arguments);
  std::string shell;
  ods.add_subcommand("completion", "Print a shell's completion script")
      ->footer("Example:\n  source <(ods completion bash)")
      ->add_option("SHELL", shell)
      ->required()
      ->check(CLI::IsMember({"bash", "zsh", "fish"}));
  ods.footer(std::string(kOverview));
  state.footer(std::string(kOverview));

  try {
    if (std::ranges::contains(words, "--version")) throw CLI::CallForVersion();
    ods.parse(words);
  } catch (const CLI::CallForVersion&) {
    return Answer{ods.version() + '\n'};
  } catch (const CLI::CallForHelp&) {
    return Answer{ods.help()};
  } catch (const CLI::ParseError& error) {
    throw Error(describe_misuse(ods, state, error));
  }
  if (!shell.empty()) return Answer{completion_script(shell)};
  if (takes_dbt_flags(state.get_subcommands().front()->get_name())) return arguments;
  if (!arguments.dbt_flags.empty()) {
    throw Error("only ods state build, plan, record and survey take flags after --");
  }
  arguments.selector = Selector(arguments.select, arguments.exclude);
  return arguments;
}

}  // namespace ods::cli
