#include "dbt/code/mentions.hpp"

#include <fmt/format.h>

#include <array>
#include <optional>

#include "core/text.hpp"
#include "dbt/code/held_sql.hpp"
#include "dbt/code/jinja_context.hpp"
#include "dbt/code/jinja_time.hpp"
#include "dbt/code/local_names.hpp"
#include "dbt/read/node_hashes.hpp"

namespace ods::dbt {
namespace {

using Kind = JinjaToken::Kind;

std::string unescaped(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool is_escape = text[at] == '\\' && at + 1 < text.size();
    plain += is_escape && is_letter(text[at + 1]) ? (++at, ' ') : text[is_escape ? ++at : at];
  }
  return plain;
}

class MentionFinder {
 public:
  /// Strings that hold Jinja of their own are added to `nested`.
  MentionFinder(std::string_view jinja, const Vocabulary& vocabulary, Mentions& found,
                std::vector<std::string>& nested)
      : tokens_(lex_jinja(jinja)),
        locals_(find_local_names(tokens_)),
        run_id_names_(names_for_run_id(tokens_)),
        vocabulary_(vocabulary),
        found_(found),
        nested_(nested) {
    found_.effects.add(effects_of_held_sql(jinja, tokens_));
  }

  void run() {
    if (!tokens_.is_whole) add_unknown("Jinja that is not closed");
    for (at_ = 0; at_ < tokens_.tokens.size(); ++at_) {
      const JinjaToken& token = tokens_[at_];
      if (token.kind == Kind::OpenPrint || token.kind == Kind::OpenTag) open();
      if (token.kind == Kind::Name) read_name(token.text);
      const bool may_be_field = token.kind == Kind::String || tokens_[at_ - 1].is(".");
      if (may_be_field && is_descriptive_attribute(token.text)) found_.effects.add(Effect::NamesNodeField);
      // The hooks in a `config()` call are read from the node's config.
      if (token.kind == Kind::String && !is_in_config_ && token.text.contains('{')) {
        nested_.push_back(unescaped(token.text));
      }
    }
  }

 private:
  /// Whether the tag that opens here is one call of `log` or `print`, with nothing in it that keeps a value.
  [[nodiscard]] bool starts_message() const {
    std::size_t at = at_ + (tokens_[at_ + 1].is_name("do") ? 2 : 1);
    if (!(tokens_[at].is_name("log") || tokens_[at].is_name("print")) || !tokens_[at + 1].is("(")) {
      return false;
    }
    for (int depth = 0; ++at < tokens_.tokens.size();) {
      const JinjaToken& token = tokens_[at];
      const bool may_keep = token.is_name("run_query") || token.is_name("append") ||
                            token.is_name("update") ||
                            (token.kind == Kind::Name && vocabulary_.macros.contains(token.text));
      if (may_keep) return false;
      if (token.is("(")) ++depth;
      if (token.is(")") && --depth == 0) break;
    }
    return tokens_[at + 1].kind == Kind::Close;
  }

  void open() {
    is_in_message_ = starts_message();
    is_in_config_ = tokens_[at_ + 1].is_name("config") && tokens_[at_ + 2].is("(");
    only_prints_ = tokens_[at_].kind == Kind::OpenPrint;
    for (std::size_t in = at_ + 1;
         only_prints_ && in < tokens_.tokens.size() && tokens_[in].kind != Kind::Close; ++in) {
      only_prints_ = !tokens_[in].is_name("if");
    }
    if (tokens_[at_].kind != Kind::OpenTag) return;
    const std::string_view tag = tokens_[++at_].text;
    if (is_one_of(tag, std::array{"include", "import", "from", "extends"})) add_unknown(tag);
    if (is_one_of(tag, std::array{"macro", "test", "snapshot", "materialization", "filter"})) ++at_;
    while (tag == "materialization" && at_ < tokens_.tokens.size() && tokens_[at_].kind != Kind::Close) ++at_;
  }

  void add_unknown(std::string_view what) {
    add_unknown_value(what);
    found_.effects.add(Effect::RunsStatements);
  }

  /// For what no key can cover, but is safe to render.
  void add_unknown_value(std::string_view what) {
    if (found_.effects.unknown.empty()) found_.effects.unknown = what;
  }

  /// A string that is a whole argument or subscript.
  [[nodiscard]] std::optional<std::string_view> literal_at(std::size_t at) const {
    if (tokens_[at].kind == Kind::Name && tokens_[at + 1].is("=")) at += 2;
    const JinjaToken& after = tokens_[at + 1];
    const bool is_whole = tokens_[at].kind == Kind::String &&
                          (after.is(",") || after.is(")") || after.is("]")) &&
                          !tokens_[at].text.contains('\\');
    return is_whole ? std::optional(tokens_[at].text) : std::nullopt;
  }

  /// The first argument of the call that follows `at`, if it is a literal that can only be a name.
  [[nodiscard]] std::optional<std::string_view> name_given(std::size_t at) const {
    const bool is_other_keyword =
        tokens_[at + 3].is("=") &&
        !is_one_of(tokens_[at + 2].text, std::array{"var", "var_name", "name", "macro_name"});
    return tokens_[at + 1].is("(") && !is_other_keyword ? literal_at(at + 2) : std::nullopt;
  }

  /// `x` of `.x`, `['x']` or `.get('x')` after the token at `at`.
  [[nodiscard]] std::optional<std::string_view> member_of(std::size_t at) const {
    if (tokens_[at + 1].is("[")) return literal_at(at + 2);
    if (!tokens_[at + 1].is(".") || tokens_[at + 2].kind != Kind::Name) return std::nullopt;
    const std::string_view member = tokens_[at + 2].text;
    if (member == "get" || member == "require") return name_given(at + 2);
    return tokens_[at + 3].is("(") ? std::nullopt : std::optional(member);
  }

  void read_name(std::string_view name) {
    const JinjaToken& before = tokens_[at_ - 1];
    const bool is_builtin = before.is(".") && tokens_[at_ - 2].is_name("builtins");
    if (before.is(".") && !is_builtin) return read_attribute(name);
    if (before.is("|")) {
      if (name == "random") add_unknown_value("the filter random");
      if (name == "attr") found_.effects.add(Effect::AsksForTheTime);
      return;
    }
    const bool is_test = before.is_name("is") || (before.is_name("not") && tokens_[at_ - 2].is_name("is"));
    if (is_test || tokens_[at_ + 1].is("=")) return;
    if (run_id_names_.contains(name)) return read_run("invocation_id");
    if (at_ > locals_.body_start && locals_.parameters.contains(name) && !is_builtin) return;

    // A macro can have the name of a local, of a package, or of something in the context, which it replaces.
    const bool is_macro = vocabulary_.macros.contains(name);
    const bool is_local = locals_.all.contains(name);
    if (is_macro && (!is_local || tokens_[at_ + 1].is("("))) found_.macros.emplace(name);
    const bool is_package = vocabulary_.packages.contains(name);
    if (is_package && tokens_[at_ + 1].is(".")) {
      found_.macros.insert(std::string(name).append(".").append(tokens_[at_ + 2].text));
    }
    if (read_context(name) || is_macro || is_local) return;
    if (is_package ? !tokens_[at_ + 1].is(".") : !vocabulary_.has_known_context) add_unknown(name);
  }

  [[nodiscard]] bool gives_date(std::string_view method) const {
    if (method == "today" && tokens_[at_ - 2].is_name("date")) return true;
    std::size_t first = at_;
    while (tokens_[first - 1].is(".")) first -= 2;
    return tokens_[at_ + 1].is("(") && tokens_[at_ + 2].is(")") && is_cut_to_date(tokens_, first, at_ + 3);
  }

  void read_attribute(std::string_view name) {
    Effects& effects = found_.effects;
    if (is_one_of(name, std::array{"now", "utcnow", "today"}) && !is_in_message_) {
      effects.add(gives_date(name) ? Effect::AsksForTheDate : Effect::AsksForTheTime);
    }
    // dbt_utils asks the class for a prefix, to tell whether a `ref` is ephemeral.
    if (is_one_of(name, std::array{"Relation", "incorporate", "replace_path"}) &&
        !tokens_[at_ + 2].is_name("add_ephemeral_prefix")) {
      effects.add(Effect::NamesRelation);
    }
    if (is_one_of(name, std::array{"raw_code", "raw_sql", "checksum"})) effects.add(Effect::ReadsTemplate);
  }

  /// Returns whether it is one of dbt's or Jinja's names.
  bool read_context(std::string_view name) {
    if (name == "var" || name == "env_var") {
      read_variable(name);
    } else if (name == "target") {
      found_.values.insert(std::string(kTarget).append(member_of(at_).value_or("*")));
    } else if (name == "flags" || name == "invocation_args_dict") {
      read_flag(name);
    } else if (name == "adapter") {
      read_adapter();
    } else if (name == "model" || name == "config") {
      read_node(name);
    } else if (name == "run_started_at" || name == "invocation_id") {
      read_run(name);
    } else if (name == "source" || name == "this") {
      read_relation(name);
    } else if (is_open_ended(name)) {
      read_open_ended(name);
    } else {
      return read_plain_name(name) || is_pure_name(name);
    }
    return true;
  }

  /// The same for names that have at most one effect.
  bool read_plain_name(std::string_view name) {
    Effects& effects = found_.effects;
    if (name == "graph") {
      effects.add(Effect::ReadsGraph);
    } else if (name == "modules") {
      if (member_of(at_) != "re" && member_of(at_) != "itertools") effects.add(Effect::UsesModules);
    } else if (name == "exceptions") {
      if (!tokens_[at_ + 2].text.starts_with("raise_")) effects.add(Effect::Warns);
    } else if (is_one_of(name, std::array{"results", "schemas", "database_schemas"})) {
      if (!locals_.hide(name, at_)) effects.add(Effect::ReadsResults);
    } else if (name == "sql" || name == "compiled_code") {
      if (!locals_.hide(name, at_)) effects.add(Effect::ReadsCompiledSql);
    } else {
      return false;
    }
    return true;
  }

  /// dbt lists a source among a node's parents only if it is called while parsing, and allows it later too.
  void read_relation(std::string_view name) {
    const JinjaToken& before = tokens_[at_ - 1];
    if (name == "this") {
      if (is_in_message_) return;
      found_.effects.add(before.is("(") || before.is(",") || before.is("=") ? Effect::PassesItself
                                                                            : Effect::NamesItself);
    } else if (tokens_[at_ + 1].is("(") || !locals_.hide(name, at_)) {
      const bool is_plain =
          tokens_[at_ + 1].is("(") && tokens_[at_ + 3].is(",") && tokens_[at_ + 4].kind == Kind::String;
      const auto group = is_plain ? literal_at(at_ + 2) : std::nullopt;
      const auto table = group ? literal_at(at_ + 4) : std::nullopt;
      found_.values.insert(table ? fmt::format("{}{}.{}", kSource, *group, *table)
                                 : fmt::format("{}*", kSource));
    }
  }

  void read_open_ended(std::string_view name) {
    const bool is_followed =
        (name == "builtins" && tokens_[at_ + 1].is(".")) ||
        (name == "context" && tokens_[at_ - 2].is_name("get_incremental_strategy_macro"));
    if (!is_followed) add_unknown(name);
  }

  void read_variable(std::string_view kind) {
    found_.effects.add(Effect::ReadsVariable);
    const auto name = name_given(tokens_[at_ + 2].is_name("has_var") ? at_ + 2 : at_);
    if (kind == "var") {
      found_.values.insert(std::string(kVar).append(name.value_or("*")));
    } else if (name) {
      found_.values.insert(std::string(kEnvVar).append(*name));
    } else {
      add_unknown_value("env_var with a computed name");
    }
  }

  void read_flag(std::string_view holder) {
    found_.effects.add(Effect::ReadsCommand);
    const std::string name = to_lower(member_of(at_).value_or(""));
    // The gate chooses these itself, anew for each run.
    if (is_one_of(name,
                  std::array{"", "select", "exclude", "state", "indirect_selection", "invocation_command"})) {
      add_unknown_value(holder);
    } else if (name != "which") {
      found_.values.insert(name == "vars" ? std::string(kVar) + '*' : std::string(kFlag) + name);
    }
  }

  void read_adapter() {
    const std::string_view method = tokens_[at_ + 1].is(".") ? tokens_[at_ + 2].text : "";
    const auto dispatched = method == "dispatch" ? name_given(at_ + 2) : std::nullopt;
    if (dispatched) {
      found_.dispatched.emplace(dispatched->substr(dispatched->rfind('.') + 1));
      return;
    }
    if (method.empty() || method == "dispatch") {
      add_unknown(method.empty() ? "adapter" : "a computed adapter.dispatch");
    }
    if (method.starts_with("list_relations")) found_.effects.add(Effect::ListsTables);
    if (const auto effect = effect_of_adapter_method(method)) found_.effects.add(*effect);
  }

  void read_node(std::string_view name) {
    if (name == "config" && tokens_[at_ + 1].is("(")) return;
    const auto member = member_of(at_);
    if (name == "model" && (!member || member == "batch")) found_.effects.add(Effect::ReadsCommand);
    if (name == "model" && !is_in_message_ && (member == "alias" || member == "name")) {
      found_.effects.add(Effect::PassesItself);
    }
    if (member == "compiled_code" || member == "compiled_sql") found_.effects.add(Effect::ReadsCompiledSql);
    if (member == "raw_code" || member == "checksum" || (name == "model" && !member)) {
      found_.effects.add(Effect::ReadsTemplate);
    }
    const bool is_config = name == "config" || (member == "config" && tokens_[at_ + 1].is("."));
    const auto key = name == "config" || !is_config ? member : member_of(at_ + 2);
    const bool is_keyed =
        key && (is_config ? shapes_rows(*key) && key != "model" : is_keyed_attribute(*key) || key == "batch");
    if (!is_keyed) found_.effects.add(Effect::ReadsNode);
  }

  /// Printed whole, it shows in the SQL, where its use can be judged. Jinja could do anything else with it.
  void read_run(std::string_view name) {
    const auto [first, end] = name == "invocation_id" ? around_run_id(tokens_, at_) : std::pair(at_, at_ + 1);
    const bool is_only_named = tokens_[at_].is_name("invocation_id") && is_set_whole(tokens_, first, end);
    if (is_in_message_ || is_only_named) return;
    if (is_cut_to_date(tokens_, at_, at_ + 1)) {
      found_.effects.clock = std::max(found_.effects.clock, sql::Clock::Date);
    } else if (only_prints_ && is_printed_whole(tokens_, first, end)) {
      found_.effects.add(name == "invocation_id" ? Effect::PrintsRunId : Effect::PrintsRunStart);
    } else {
      found_.effects.clock = sql::Clock::Instant;
    }
  }

  JinjaTokens tokens_;
  LocalNames locals_;
  std::set<std::string_view> run_id_names_;
  const Vocabulary& vocabulary_;
  Mentions& found_;
  std::vector<std::string>& nested_;
  std::size_t at_ = 0;
  bool is_in_config_ = false;
  bool is_in_message_ = false;
  bool only_prints_ = false;
};

}  // namespace

Mentions find_mentions(std::string_view jinja, const Vocabulary& vocabulary) {
  Mentions found;
  std::vector<std::string> nested;
  MentionFinder(jinja, vocabulary, found, nested).run();
  // A string need not be Jinja at all, and is shorter than the text around it.
  while (!nested.empty()) {
    const std::string text = std::move(nested.back());
    nested.pop_back();
    if (lex_jinja(text).is_whole) MentionFinder(text, vocabulary, found, nested).run();
  }
  return found;
}

}  // namespace ods::dbt
