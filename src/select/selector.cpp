#include <algorithm>
#include <functional>

#include "core/graph.hpp"
#include "core/text.hpp"
#include "ods/error.hpp"
#include "ods/select.hpp"
#include "select/indirect.hpp"
#include "select/methods.hpp"

namespace ods {
namespace select {

/// Atoms joined by commas: their intersection.
struct Term {  // NOLINT(misc-use-internal-linkage): `Selector::Terms` holds these
  std::string text;
  std::vector<Atom> atoms;
};

}  // namespace select

namespace {

using select::Atom;
using select::Taken;
using select::Term;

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

template <class Operation>
void combine(Taken& into, const Taken& other, Operation operation) {
  combine(into.nodes, other.nodes, operation);
  combine(into.waiting, other.waiting, operation);
}

class Matcher {
 public:
  Matcher(const Project& project, IndirectSelection mode)
      : project_(project), mode_(mode), children_(project) {}

  NodeSet match_any(std::span<const Term> terms, std::vector<std::string>& unmatched) const {
    const NodeSet none(project_.nodes.size());
    const NodeSet every(project_.nodes.size(), true);
    Taken any{none, none};
    for (const Term& term : terms) {
      Taken all{every, every};
      for (const Atom& atom : term.atoms) {
        combine(all, select::with_tests(project_, match(atom), mode_), std::logical_and{});
      }
      select::take_waiting_tests(project_, all, mode_);
      if (all.nodes == none) unmatched.push_back(term.text);
      combine(any, all, std::logical_or{});
    }
    select::take_waiting_tests(project_, any, mode_);
    return std::move(any.nodes);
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
  IndirectSelection mode_;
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

Selection Selector::match(const Project& project, IndirectSelection mode) const {
  Selection selection{NodeSet(project.nodes.size(), true), {}};
  if (takes_everything()) return selection;
  if (mode != IndirectSelection::Empty && !(project.contents.graph && project.contents.tests)) {
    throw Error("the project was read without its tests: set Needs::graph and Needs::tests");
  }
  const Matcher matcher(project, mode);
  if (!terms_->select.empty()) selection.nodes = matcher.match_any(terms_->select, selection.unmatched);
  std::vector<std::string> idle_exclusions;
  combine(selection.nodes, matcher.match_any(terms_->exclude, idle_exclusions),
          [](bool selected, bool excluded) { return selected && !excluded; });
  return selection;
}

}  // namespace ods
