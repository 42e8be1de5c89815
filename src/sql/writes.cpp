#include <functional>

#include "core/text.hpp"
#include "sql/keywords.hpp"
#include "sql/passes.hpp"
#include "sql/statement_kinds.hpp"

namespace ods::sql {
namespace {

constexpr const char* kRefreshed = "whatever is behind a relation that it refreshes";

/// Which rows a `delete`, `update` or `merge` keeps to.
enum class Scope : std::uint8_t { FiledUnderSelf, GrownOld, SomeOther, All };

Scope scope_of_change(const Tokens& tokens, std::size_t first, std::string_view self) {
  const std::string_view name = self.substr(self.rfind('.') + 1);
  bool has_condition = false;
  bool names_self = false;
  bool has_upper_bound = false;
  bool reads_clock = false;
  for (std::size_t index = first;
       index < tokens.size() && !tokens[index].is(";") && !starts_write(tokens, index); ++index) {
    const Token& token = tokens[index];
    has_condition |= token.is_any({"where", "on"});
    for (std::string_view rest = token.kind == Kind::String ? token.lower : ""; !rest.empty();) {
      const std::string_view word = take_while(rest, is_word_char);
      names_self |= !word.empty() && (word == name || word == kUnrendered);
      take_while(rest, std::not_fn(is_word_char));
    }
    has_upper_bound |= has_condition && token.is_any({"<", "<="});
    reads_clock |=
        has_upper_bound && token.is_any({"current_date", "current_timestamp", "now", "getdate", "sysdate"});
  }
  if (reads_clock) return Scope::GrownOld;
  if (!has_condition) return Scope::All;
  return names_self ? Scope::FiledUnderSelf : Scope::SomeOther;
}

/// Each `read_` function starts at a verb, and returns the first token that it has not dealt with.
class WriteFinder {
 public:
  WriteFinder(Tokens& tokens, const Setting& setting, Reading& reading)
      : tokens_(tokens), setting_(setting), reading_(reading) {}

  void run() {
    for (std::size_t index = 0; index < tokens_.size(); ++index) {
      if (tokens_[index].is("begin")) last_begin_ = index;
    }
    bool is_head = true;
    for (std::size_t index = 0; index < tokens_.size();) {
      const Token& token = tokens_[index];
      if (token.is(";") || (is_head && precedes_head(index))) {
        if (token.is(";")) verb_ = "";
        is_head = true;
        ++index;
        continue;
      }
      const bool is_verb = is_head || (token.kind == Kind::Word && starts_write(tokens_, index));
      index = std::max(index + 1, is_verb ? read_statement(index) : read_clause(index));
      is_head = false;
    }
  }

 private:
  bool precedes_head(std::size_t index) {
    const Token& token = tokens_[index];
    const Token& next = tokens_[index + 1];
    if (token.is("begin") && next.is_name() &&
        !next.is_any({"transaction", "tran", "work", "isolation", "read", "name"})) {
      in_procedure_ = true;
      in_declarations_ = false;
      return true;
    }
    if (token.is(kUnrendered)) return next.kind == Kind::Word;
    return token.is_any({"atomic", "explain"}) ||
           (token.is_any({"analyze", "verbose"}) && tokens_[index - 1].is_any({"explain", "analyze"}));
  }

  std::size_t read_statement(std::size_t verb) {
    const Token& token = tokens_[verb];
    reading_.moves_search_path |= moves_search_path(tokens_, verb);
    if (token.is("begin") || is_harmless_statement(tokens_, verb)) {
      reading_.reads_catalog |= token.is_any({"show", "describe", "desc"}) ||
                                (token.is("pragma") && tokens_[verb + 1].lower.contains("table"));
      if (token.is("show") && tokens_[verb + 1].is_any({"roles", "users"})) {
        note_unseen(reading_, "the list of roles or users");
      }
      return skip_statement(verb);
    }
    verb_ = token.key;
    suffix_ = "";
    if (token.is_any({"create", "alter", "drop"})) return read_definition(verb);
    if (token.is_any({"insert", "update", "delete", "merge"}) ||
        (token.is("replace") && tokens_[verb + 1].is("into"))) {
      return read_change(verb);
    }
    if (token.is_any({"truncate", "refresh", "rename"}) && tokens_[verb + 1].is_name()) {
      if (token.is("refresh")) note_unseen(reading_, kRefreshed);
      return read_list(verb + 1);
    }
    if (token.is("copy")) return read_copy(verb);
    if (token.is("declare")) {
      in_declarations_ = verb < last_begin_ && !tokens_[verb + 1].is("@");
    } else if (token.is_any({"exec", "execute", "do"})) {
      reading_.writes_unseen = true;
      note_unseen(reading_, "SQL that is made as it runs");
    } else if (!is_query_or_expression(tokens_, verb) && !(in_declarations_ && !token.is("call"))) {
      reading_.writes_unseen = true;
    }
    return verb + 1;
  }

  std::size_t read_clause(std::size_t index) {
    const Token& token = tokens_[index];
    const Token& next = tokens_[index + 1];
    if (token.is("into") && !tokens_[index - 1].is("as")) {
      const bool fills_variable = in_procedure_ && !tokens_.dialect().qualifies_user_functions;
      if (!next.is_name() || next.is("name") || (fills_variable && verb_ != "insert")) return index + 1;
      return read_target(index + 1);
    }
    if (verb_ == "create") return read_table_option(index);
    if (verb_ != "alter") return index + 1;
    if (token.is("refresh")) note_unseen(reading_, kRefreshed);
    if (token.is("rename") && next.is_any({"to", "as"})) {
      const Name name = tokens_.name_at(index + 2);
      const bool is_qualified = name.text.contains('.');
      reading_.writes.push_back((is_qualified ? "" : schema_) + name.text + suffix_);
      return name.end;
    }
    if (token.is("set") && next.is("schema")) {
      reading_.writes.push_back(tokens_.name_at(index + 2).text + "." + table_);
    }
    const bool names_second_table =
        (token.is("swap") && next.is("with")) || (token.is("append") && next.is("from")) ||
        (token.is_any({"attach", "detach"}) && next.is("partition")) ||
        (token.is("with") && next.is("table")) || (token.is("switch") && next.is("to"));
    return names_second_table ? read_target(index + 2) : index + 1;
  }

  std::size_t read_table_option(std::size_t index) {
    const Token& token = tokens_[index];
    const Token& before = tokens_[index - 1];
    if (token.is("partition") && tokens_[index + 1].is("of")) return read_target(index + 2);
    if (token.is("location") && tokens_[index + 1].kind == Kind::String && is_external_) {
      note_unseen(reading_, "a file");
    }
    const bool follows_target = before.role == Role::Target || before.is_any({"(", "shallow", "deep"});
    const bool copies = (token.is_any({"like", "clone", "copy"}) && follows_target) ||
                        (token.is("as") && before.role == Role::Target && tokens_[index + 2].is("."));
    if (!copies || !tokens_[index + 1].is_free_name() || tokens_[index + 1].is("grants")) return index + 1;
    const Name source = tokens_.name_at(index + 1);
    reading_.reads.push_back(source.text);
    return source.end;
  }

  std::size_t skip_statement(std::size_t first) {
    const bool lists_privileges = tokens_[first].is_any({"grant", "revoke", "deny", "show", "alter"});
    std::size_t end = first + 1;
    for (; end < tokens_.size() && !tokens_[end].is(";"); ++end) {
      const bool is_privilege = lists_privileges && end < first + 3;
      if (!is_privilege && !tokens_[end - 1].is_any({",", "grant", "revoke"}) && starts_write(tokens_, end)) {
        break;
      }
      if (tokens_[end].is("select") && !tokens_[end - 1].is_any({",", "grant", "revoke", "deny", "for"})) {
        break;
      }
    }
    tokens_.blank(first, end);
    return end;
  }

  std::size_t read_target(std::size_t index) {
    static const WordSet fillers{
        "all concurrently exists first from if ignore into materialized not only or overwrite replace strict "
        "table temp temporary unlogged view"};
    bool resets = verb_ == "create" || verb_ == "drop" || verb_ == "truncate";
    while (fillers.contains(tokens_[index].key) && tokens_[index + 1].is_name() &&
           !tokens_[index + 1].is_any({"select", "set", "values", "as", "where"})) {
      resets = (resets && !tokens_[index].is("not")) || tokens_[index].is("overwrite");
      tokens_.edit(index++).role = Role::Target;
    }
    if (tokens_[index].is("@") && tokens_.dialect().qualifies_user_functions) return index;
    const Name name = tokens_.name_at(index);
    const bool is_computed = tokens_[index].is_any({"identifier", "function", "directory", "openquery"}) ||
                             (tokens_[name.end].is("@") && tokens_[name.end].is_glued);
    if (name.text.empty() || is_computed) {
      reading_.writes_unseen = true;
      return index;
    }
    const std::size_t table_start = name.text.rfind('.') + 1;
    schema_ = name.text.substr(0, table_start);
    table_ = name.text.substr(table_start);
    reading_.writes.push_back(name.text + suffix_);
    if (resets && suffix_.empty()) {
      reading_.resets.push_back(name.text);
      reading_.clears.push_back(name.text);
    }
    tokens_.set_role(index, name.end, Role::Target);
    return name.end;
  }

  std::size_t read_change(std::size_t verb) {
    tokens_.edit(verb).role = Role::Verb;
    const std::size_t end = read_target(tokens_[verb + 1].is("top") ? tokens_.after(verb + 2) : verb + 1);
    std::size_t next = tokens_[end].is("as") ? end + 1 : end;
    if (tokens_[next].is_free_name()) ++next;
    if (verb_ != "insert" && !table_.empty()) {
      const Scope scope = scope_of_change(tokens_, end, setting_.self);
      if (scope == Scope::All || scope == Scope::SomeOther) reading_.resets.push_back(schema_ + table_);
      if (verb_ == "delete" && (scope == Scope::All || scope == Scope::FiledUnderSelf)) {
        reading_.clears.push_back(schema_ + table_);
      }
    }
    // MySQL can change any of the tables that an `update` joins.
    if (tokens_[next].is_any({",", "join", "inner", "left"})) reading_.writes_unseen = true;
    if (tokens_[next].is(",")) note_unseen(reading_, "a change to several tables");
    return end;
  }

  std::size_t read_list(std::size_t first) {
    std::size_t end = first - 1;
    do {
      end = read_target(end + 1);
      if (!suffix_.empty() && tokens_[end].is("(")) end = tokens_.after(end);
    } while (tokens_[end].is_any({",", "to"}));
    for (std::size_t index = end; index < end + 3 && !tokens_[index].is(";"); ++index) {
      if (verb_ == "truncate" && tokens_[index].is("cascade")) reading_.writes_unseen = true;
    }
    return end;
  }

  std::size_t read_definition(std::size_t verb) {
    const std::size_t kind_at = object_kind(tokens_, verb);
    const Token& kind = tokens_[kind_at];
    if (!is_routine_kind(kind) && !kind.is_any({"table", "view", "sequence", "type", kUnrendered})) {
      const bool is_container = kind.is_any({"schema", "database"});
      const bool keeps_contents = verb_ == "create"
                                      ? !tokens_[verb + 1].is("or")
                                      : verb_ == "alter" && tokens_[kind_at + 2].is_any({"owner", "set"});
      reading_.writes_unseen |= is_container
                                    ? !keeps_contents
                                    : !kind.is_any({"index", "session", "role", "user", "group", "default",
                                                    "extension", "secret", "statistics", "warehouse"});
      return skip_statement(verb);
    }
    tokens_.set_role(verb, kind_at + 1, Role::Target);
    tokens_.edit(verb).role = Role::Verb;
    is_external_ = tokens_[kind_at - 1].is("external");
    suffix_ = is_routine_kind(kind) || kind.is("type") ? "()" : "";
    const bool kind_is_name =
        kind.is(kUnrendered) && !tokens_[kind_at + 1].is_free_name() && !tokens_[kind_at + 1].is("exists");
    const std::size_t name = kind_is_name ? kind_at : kind_at + 1;
    if (verb_ == "drop") return read_list(name);
    const std::size_t signature = read_target(name);
    if (verb_ == "alter" || !is_routine_kind(kind)) return signature;
    const std::size_t body_end = end_of_routine(tokens_, signature);
    reading_.writes_unseen |= body_end == kNone;
    reading_.bodies.push_back(body_of_routine(tokens_, signature, body_end));
    tokens_.blank(signature, body_end);
    return body_end;
  }

  std::size_t read_copy(std::size_t verb) {
    const std::size_t first = verb + (tokens_[verb + 1].is("into") ? 2 : 1);
    const Name name = tokens_.name_at(first);
    if (name.text.empty()) {
      tokens_.edit(verb).role = Role::Target;
      const std::size_t end = tokens_.after(first);
      if (tokens_[first].is("(") && tokens_[first].bracket == kNone && end < tokens_.size()) {
        skip_statement(end);
      }
      return first;
    }
    if (tokens_[tokens_[name.end].is("(") ? tokens_.after(name.end) : name.end].is("to")) {
      reading_.reads.push_back(name.text);
    } else {
      reading_.writes_unseen |= tokens_[first].is("from");
      if (!tokens_[first].is("from")) reading_.writes.push_back(name.text);
      note_unseen(reading_, "a file");
    }
    return skip_statement(verb);
  }

  Tokens& tokens_;
  const Setting& setting_;
  Reading& reading_;
  std::string_view verb_;
  std::string schema_;  ///< Of the last target, with its dot.
  std::string table_;
  std::string suffix_;  ///< `()` while the targets are routines or types.
  std::size_t last_begin_ = 0;
  bool is_external_ = false;
  bool in_procedure_ = false;
  bool in_declarations_ = false;
};

}  // namespace

void find_writes(Tokens& tokens, const Setting& setting, Reading& reading) {
  WriteFinder(tokens, setting, reading).run();
}

}  // namespace ods::sql
