#include <algorithm>
#include <functional>

#include "core/graph.hpp"
#include "core/text.hpp"
#include "ods/error.hpp"
#include "ods/select.hpp"
#include "select/methods.hpp"

namespace ods {
namespace {

using select::Atom;

/// Atoms joined by commas: their intersection.
struct Term {
  std::string text;
  std::vector<Atom> atoms;
};

std::vector<Term> parse_terms(std::span<const std::string> arguments) {
  std::vector<Term> terms;
  for (const std::string& argument : arguments) {
    // An unset shell variable must not come to mean everything.
    if (trim(argument).empty()) throw Error("a selector is empty. Leave the flag out to take everything");
    for (std::string_view rest = trim(argument); !rest.empty(); rest = trim(rest)) {
      Term& term = terms.emplace_back();
      term.text = take_while(rest, std::not_fn(is_space));
      for (const std::string_view atom : split(term.text, ',')) {
        if (atom.empty()) throw Error("bad selector '" + term.text + "': a comma has no value beside it");
        term.atoms.push_back(select::parse_atom(atom));
      }
    }
  }
  return terms;
}

template <class Operation>
void combine(NodeSet& into, const NodeSet& other, Operation operation) {
  std::transform(into.begin(), into.end(), other.begin(), into.begin(), operation);
}

class Matcher {
 public:
  explicit Matcher(const Project& project) : project_(project), children_(project) {}

  NodeSet match_any(std::span<const Term> terms, std::vector<std::string>& unmatched) const {
    NodeSet any(project_.nodes.size());
    for (const Term& term : terms) {
      NodeSet all(project_.nodes.size(), true);
      for (const Atom& atom : term.atoms) combine(all, match(atom), std::logical_and{});
      if (std::find(all.begin(), all.end(), true) == all.end()) unmatched.push_back(term.text);
      combine(any, all, std::logical_or{});
    }
    return any;
  }

 private:
  [[nodiscard]] NodeSet match(const Atom& atom) const {
    const NodeSet matched = select::match_method(project_, atom);
    if (atom.with_descendants_ancestors) {
      return with_ancestors(project_, with_descendants(children_, matched));
    }
    NodeSet nodes = with_ancestors(project_, matched, atom.ancestor_depth);
    combine(nodes, with_descendants(children_, matched, atom.descendant_depth), std::logical_or{});
    return nodes;
  }

  const Project& project_;
  Children children_;
};

}  // namespace

struct Selector::Terms {
  std::vector<Term> select;
  std::vector<Term> exclude;
};

Selector::Selector(std::span<const std::string> select, std::span<const std::string> exclude)
    : terms_(std::make_shared<const Terms>(Terms{parse_terms(select), parse_terms(exclude)})) {}

void Selector::add_needs(Needs& needs) const {
  for (const auto* terms : {&terms_->select, &terms_->exclude}) {
    for (const Term& term : *terms) {
      for (const Atom& atom : term.atoms) {
        needs.identity = true;
        needs.graph |= atom.climbs() || atom.descendant_depth > 0;
        if (!atom.config_key.empty() && !is_one_of(atom.config_key, needs.config_keys)) {
          needs.config_keys.push_back(atom.config_key);
        }
        // Climbing from a test can reach a model that nothing else leads to. Any package may prove to be
        // `this`.
        if (atom.climbs()) needs.tests_matching.push_back(select::make_test(atom, "*", needs.config_keys));
      }
    }
  }
}

bool Selector::takes_everything() const { return terms_->select.empty() && terms_->exclude.empty(); }

Selection Selector::match(const Project& project) const {
  Selection selection{NodeSet(project.nodes.size(), true), {}};
  if (takes_everything()) return selection;
  const Matcher matcher(project);
  if (!terms_->select.empty()) selection.nodes = matcher.match_any(terms_->select, selection.unmatched);
  std::vector<std::string> idle_exclusions;
  combine(selection.nodes, matcher.match_any(terms_->exclude, idle_exclusions),
          [](bool selected, bool excluded) { return selected && !excluded; });
  return selection;
}

}  // namespace ods
