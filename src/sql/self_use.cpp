#include <unordered_set>

#include "core/text.hpp"
#include "sql/bounds.hpp"
#include "sql/groups.hpp"
#include "sql/keywords.hpp"
#include "sql/passes.hpp"
#include "sql/self_flow.hpp"
#include "sql/words.hpp"

namespace ods::sql {
namespace {

bool is_comparison(const Token& token) { return token.is_any({"<", "<=", ">", ">=", "=", "between"}); }

bool ends_operand(const Token& token) {
  return token.kind == Kind::Nothing || is_comparison(token) ||
         token.is_any({"and", "or", "not", "where", "on", "qualify", "having", "prewhere", "when", "then",
                       "else", ",", ";"});
}

bool may_be_loaded_value(const Token& token) {
  if (token.kind == Kind::Number || token.lower.contains(kUnrendered)) return true;
  return token.kind == Kind::String && !token.lower.empty() && is_digit(token.lower.front());
}

bool is_column(const Tokens& tokens, std::size_t index) {
  const Token& token = tokens[index];
  if (!token.is_free_name() || token.role != Role::None || tokens[index + 1].is_any({"(", "."})) return false;
  const bool is_cast_type = tokens[index - 1].is_any({"as", "::"}) || tokens[index + 1].kind == Kind::String;
  const bool is_unit =
      (is_day_or_longer(token.key) || token.is_any({"hour", "minute", "second"})) &&
      (tokens[index + 1].is(",") || tokens[index - 1].key.empty() || tokens[index - 1].is(","));
  return !is_cast_type && !is_unit && !is_constant(token.key) && !may_be_loaded_value(token);
}

/// Whether the token can make a value differ from the plain maximum.
bool adjusts(const Tokens& tokens, std::size_t index) {
  const Token& token = tokens[index];
  if (token.is_any({"-", "+"})) return !tokens[index - 1].is_any({",", "("});
  if (token.is("date") && tokens[index - 1].is_any({"::", "as"})) {
    return tokens[index - 2].kind != Kind::String;
  }
  if (token.is("offset")) return true;
  return token.is_free_name() && token.role == Role::None && tokens[index + 1].is("(") &&
         tokens[index + 2].kind != Kind::Number &&
         !(tokens[index + 2].kind == Kind::String && tokens[index + 3].is(")")) &&
         !token.is_any({"max", "coalesce", "ifnull", "isnull", "nvl", "greatest"});
}

bool is_limit(const Tokens& tokens, std::size_t index) {
  const Token& token = tokens[index];
  const Token& next = tokens[index + 1];
  if (token.is("limit")) {
    const bool is_zero = next.kind == Kind::Number && next.lower == "0" &&
                         (tokens[index + 2].kind != Kind::Symbol || tokens[index + 2].is_any({")", ";"}));
    return !is_zero && !tokens[index - 1].is("as") && clause_at(tokens, index) && !next.is("from");
  }
  if (token.is("top")) {
    return tokens[index - 1].is_any({"select", "distinct", "all"}) &&
           first_select_item(tokens, index - 1) > index + 1 && next.lower != "0";
  }
  if (token.is("fetch")) return next.is_any({"first", "next"});
  if (token.is("sample")) {
    return tokens[index - 1].is("using") || next.kind == Kind::Number ||
           next.is_any({"(", "bernoulli", "system", "row", "block"});
  }
  return token.is_any({"tablesample", "rownum"});
}

/// One side of a comparison.
struct Operand {
  Span span;
  bool from_self = false;
  bool has_subquery = false;
  bool has_literal = false;
  bool has_column = false;  ///< One that does not come from self.
  bool is_adjusted = false;
  bool has_rank = false;
};

class SelfUseFinder {
 public:
  explicit SelfUseFinder(const Text& text)
      : text_(text),
        tokens_(text.tokens),
        flow_(text),
        counts_(tokens_.size() + 1),
        filters_by_self_(text.outline.queries.size()),
        in_bound_(tokens_.size() + 1) {}

  SelfUse run() {
    count_tokens();
    for (std::size_t index = 0; index < tokens_.size(); ++index) {
      const Token& token = tokens_[index];
      if (token.key.empty()) continue;
      use_.reads_earlier_rows |= is_in_lookup(token) && token.clause == Clause::Filter && token.is("<");
      if (is_in_lookup(token) && token.is("max") && tokens_[index + 2].is_name() &&
          tokens_[index + 3].is(")")) {
        use_.watermarks.emplace_back(tokens_[index + 2].lower);
      }
      if (is_in_lookup(token)) continue;
      use_.limits_load |= is_limit(tokens_, index);
      if (token.clause != Clause::Filter && token.clause != Clause::On) continue;
      if (is_comparison(token)) read_comparison(index);
      if (token.is("is") && tokens_[index + 1].is("null") && flow_.comes_from_self(index - 1) &&
          tokens_[index - 2].is(".")) {
        filters_by_self_[token.query] = true;
        note_anti_join();
      }
    }
    read_subqueries();
    read_joins();
    judge_bounds();
    return use_;
  }

 private:
  /// Of the tokens before an index, so that an operand is summed up without a walk through it.
  struct Counts {
    std::size_t from_self = 0;
    std::size_t selects = 0;
    std::size_t literals = 0;
    std::size_t columns = 0;
    std::size_t adjustments = 0;
    std::size_t ranks = 0;
  };

  [[nodiscard]] bool is_in_lookup(const Token& token) const {
    return flow_.reads_only_self(token.query) && text_.outline.body_of(token.query).place != Place::Statement;
  }

  /// A row that has a null, or is not stored as it is compared, matches nothing and is loaded on every run.
  void note_anti_join() { has_anti_join_ = use_.skips_loaded_rows = use_.reloads_last_rows = true; }

  void judge_bounds() {
    if (!use_.skips_loaded_rows && !use_.reloads_last_rows) return;
    use_.may_be_ambiguous = may_be_ambiguous(text_, flow_, bounds_);
    std::vector<bool> cut = find_cut(text_, bounds_);
    use_.mixes_rows = misses_cut_rows(text_, bounds_, cut);
    for (std::size_t index = 0; index < tokens_.size() && !use_.mixes_rows; ++index) {
      use_.mixes_rows = starts_cut_window(tokens_, index, bounds_) && !is_in_lookup(tokens_[index]);
    }
    const bool may_trail = has_strict_sign_ && !stores_bounded_columns(text_, flow_, bounds_, cut);
    use_.reloads_last_rows |=
        may_trail || (use_.skips_loaded_rows && (use_.mixes_rows || has_way_around(text_, bounds_)));
    use_.bounded_columns.assign(bounds_.columns.begin(), bounds_.columns.end());
    if (!use_.reloads_last_rows) return;
    if (has_anti_join_) cut.assign(cut.size(), true);
    use_.may_cut_group = may_cut_group(text_, cut, may_trail, [this](std::size_t index) {
      return in_bound_[index] > 0 || flow_.reads_only_self(tokens_[index].query);
    });
  }

  void count_tokens() {
    std::unordered_set<std::string_view> ranks{"row_number", "rank", "dense_rank", "ntile"};
    for (std::size_t index = 0; index < tokens_.size(); ++index) {
      const Token& token = tokens_[index];
      const bool is_lookup = flow_.reads_only_self(token.query);
      const bool is_adjustment = adjusts(tokens_, index);
      Counts counts = counts_[index];
      if (flow_.comes_from_self(index)) ++counts.from_self;
      if (token.is("select")) ++counts.selects;
      if (may_be_loaded_value(token)) ++counts.literals;
      if (!is_lookup && !flow_.comes_from_self(index) && is_column(tokens_, index)) ++counts.columns;
      if (is_adjustment) ++counts.adjustments;
      if (token.is_name() && ranks.contains(token.lower)) {
        ++counts.ranks;
        const std::vector<Span>& items = text_.outline.queries[token.query].items;
        const bool is_item = token.clause == Clause::Select && token.position < items.size();
        if (is_item) ranks.insert(tokens_[items[token.position].last].lower);
      }
      lookup_adjusts_ |= is_lookup && is_adjustment && token.clause != Clause::Filter;
      lookup_filters_ |= is_lookup && token.clause == Clause::Filter;
      counts_[index + 1] = counts;
    }
  }

  [[nodiscard]] Operand operand(std::size_t first, std::size_t end) const {
    const Counts& before = counts_[std::min(first, tokens_.size())];
    const Counts& after = counts_[std::min(end, tokens_.size())];
    return {.span = {first, end - 1},
            .from_self = after.from_self > before.from_self,
            .has_subquery = after.selects > before.selects,
            .has_literal = after.literals > before.literals,
            .has_column = after.columns > before.columns,
            .is_adjusted = after.adjustments > before.adjustments,
            .has_rank = after.ranks > before.ranks};
  }

  [[nodiscard]] Operand operand_before(std::size_t end) const {
    std::size_t first = end;
    while (!ends_operand(tokens_[first - 1]) && !tokens_[first - 1].opens()) {
      first = std::min(first - 1, tokens_[first - 1].partner);
    }
    return operand(first, end);
  }

  [[nodiscard]] Operand operand_after(std::size_t before) const {
    std::size_t end = before + 1;
    while (!ends_operand(tokens_[end]) && !tokens_[end].closes() &&
           tokens_[end].clause == tokens_[before].clause) {
      end = tokens_.after(end);
    }
    return operand(before + 1, end);
  }

  void read_comparison(std::size_t index) {
    const Token& sign = tokens_[index];
    const bool is_not_between = tokens_[index - 1].is("not");
    const Operand left = operand_before(is_not_between ? index - 1 : index);
    const Operand right = operand_after(index);
    const Token& opener = tokens_[left.span.first - 1];
    const bool is_negated =
        is_not_between || opener.is("not") || (opener.is("(") && tokens_[left.span.first - 2].is("not"));
    if (sign.is("=")) {
      // As in `day = (select max(day) + 1 from self)`, which loads one day in each run.
      for (const Operand& side : {left, right}) {
        use_.limits_load |= side.from_self && (left.has_column || right.has_column) &&
                            (side.has_subquery || side.is_adjusted || lookup_adjusts_);
      }
    } else if (sign.is("between")) {
      read_order(index, right, left, is_negated);
      read_order(index, left, operand_after(right.span.last + 1), is_negated);
    } else if (sign.is_any({"<", "<="})) {
      read_order(index, left, right, is_negated);
    } else {
      read_order(index, right, left, is_negated);
    }
  }

  void read_order(std::size_t sign, const Operand& lesser, const Operand& greater, bool is_negated) {
    use_.limits_load |= lesser.has_rank && !greater.has_column;  // `row_number() over (…) <= 1000`
    if (lesser.from_self || greater.from_self) {
      // In `ts - (select max(ts) from self) < 3` the bound is an upper one, though self is on the lesser
      // side.
      if (greater.from_self || is_negated || (!greater.has_column && !greater.has_literal) ||
          (lesser.has_column && !greater.has_column)) {
        use_.limits_load = true;
        return;
      }
      const bool is_strict =
          tokens_[sign].is_any({"<", ">"}) && !lesser.is_adjusted && !lookup_adjusts_ && !lookup_filters_;
      (is_strict ? use_.skips_loaded_rows : use_.reloads_last_rows) = true;
      has_strict_sign_ |= tokens_[sign].is_any({"<", ">"});
      bounds_.add(tokens_, sign, greater.span);
      filters_by_self_[tokens_[sign].query] = true;
      ++in_bound_[lesser.span.first];
      --in_bound_[std::min(lesser.span.last + 1, tokens_.size())];
    } else if (text_.setting.literals_may_come_from_self) {
      const bool has_lower = lesser.has_literal && (!lesser.has_column || greater.has_column);
      const bool has_upper = greater.has_literal && (!greater.has_column || lesser.has_column);
      use_.limits_load |= has_upper || (has_lower && is_negated);
      use_.reloads_last_rows |= has_lower;
      if (has_lower) bounds_.add(tokens_, sign, greater.span);
    }
  }

  void read_subqueries() {
    for (std::size_t index = 1; index < in_bound_.size(); ++index) in_bound_[index] += in_bound_[index - 1];
    for (std::size_t index = 0; index < text_.outline.queries.size(); ++index) {
      if (!flow_.reads_only_self(index)) continue;
      const Query& query = text_.outline.queries[index];
      const Body& body = text_.outline.bodies[query.body];
      if (query.is_subtracted) {
        note_anti_join();
      } else if (body.place != Place::Expression) {
        use_.computes_with_them |= body.place == Place::Statement || !flow_.body_reads_only_self(query.body);
      } else if (!flow_.reads_only_self(body.parent)) {
        const bool excludes = tokens_[body.open - 1].is_any({"in", "exists"}) &&
                              tokens_[body.open - 2].is("not") && tokens_[body.open].clause != Clause::Select;
        if (excludes) note_anti_join();
        use_.computes_with_them |= !excludes && in_bound_[body.open] == 0;
      }
    }
  }

  void read_joins() {
    std::vector<bool> joins_self(text_.outline.queries.size());
    for (const Source& source : text_.sources) {
      if (!flow_.is_only_self(source) || flow_.reads_only_self(source.query)) continue;
      if (tokens_[source.token - 1].is("join") && tokens_[source.token - 2].lower == "anti") {
        note_anti_join();
        continue;
      }
      joins_self[source.query] = true;
      use_.computes_with_them |= !filters_by_self_[source.query];
    }
    for (std::size_t index = 0; index < tokens_.size(); ++index) {
      const Token& token = tokens_[index];
      if (token.clause != Clause::Select || !joins_self[token.query]) continue;
      use_.computes_with_them |= flow_.comes_from_self(index) || (token.is("*") && token.item == index);
    }
  }

  const Text& text_;
  const Tokens& tokens_;
  SelfFlow flow_;
  std::vector<Counts> counts_;
  std::vector<bool> filters_by_self_;  ///< For each query.
  std::vector<int> in_bound_;          ///< For each token, how many lower bounds hold it.
  bool lookup_adjusts_ = false;        ///< A query on self alone does more than take a maximum.
  bool lookup_filters_ = false;        ///< One passes over some rows.
  bool has_strict_sign_ = false;       ///< In a bound from self.
  bool has_anti_join_ = false;
  LowerBounds bounds_;
  SelfUse use_;
};

}  // namespace

SelfUse find_self_use(const Text& text) {
  const bool may_use_self = !text.setting.self.empty() || text.setting.literals_may_come_from_self;
  return may_use_self ? SelfUseFinder(text).run() : SelfUse{};
}

}  // namespace ods::sql
