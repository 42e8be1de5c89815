#include "dbt/code/keys.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "dbt/code/compiled_sql.hpp"
#include "dbt/code/settling.hpp"
#include "dbt/code/source_probes.hpp"
#include "dbt/code/values.hpp"
#include "gate/names.hpp"
#include "gate/state.hpp"
#include "io/threads.hpp"

namespace ods::dbt {
namespace {

using gate::Code;
using gate::Setup;
using gate::Traits;

constexpr std::string_view kNotSurveyed = "a value that the survey did not give";

std::string schema_of(const NodeText& text) {
  return to_lower(text.recipe->schema.database.empty()
                      ? text.recipe->schema.schema
                      : text.recipe->schema.database + '.' + text.recipe->schema.schema);
}

void add_named(gate::Ingredients& named, const Reach& reach) {
  for (const Closure* closure : reach.closures) named.add(closure->parts);
}

/// Such a hook changes nothing but a table, and that table's readers follow it.
bool only_inserts(std::string_view jinja, const Effects& effects) {
  const std::string text = to_lower(trim(jinja));
  return text.starts_with("insert into") && text.find(';') >= text.size() - 1 &&
         !effects.has(Effect::RunsStatements);
}

class KeyMaker {
 public:
  KeyMaker(const Templates& templates, const Context* context, const HashSeed& hash_seed)
      : templates_(templates),
        project_(templates.manifest().project),
        context_(context),
        hash_seed_(hash_seed),
        values_(templates, context),
        renderings_(project_.nodes.size()),
        read_values_(project_.nodes.size()) {
    code_.nodes.resize(project_.nodes.size());
    code_.dialect = &sql::dialect_of(project_.artifact.adapter);
    if (context == nullptr) return;
    code_.warning_rules = CodeHash{context->warning_rules};
    code_.hidden_calls = values_.hidden_calls();
    code_.defers = context->deferral.is_on;
  }

  gate::Codebase make() && {
    for (NodeIndex node = 0; node < code_.nodes.size(); ++node) {
      if (templates_.text(node).recipe->hook_time) add_project_hook(node);
    }
    for (const NodeIndex node : templates_.order()) {
      Code& code = code_.nodes[node];
      Traits traits = *code.traits;
      Setup setup = *code.key.setup;
      add_node(node, traits, setup);
      code.traits = share(std::move(traits));
      code.key.setup = setups_.share(setup, setup.likeness());
    }
    add_compiled_sql();
    code_.ingredients = std::move(values_).take_ingredients();
    return std::move(code_);
  }

 private:
  void add_compiled_sql() {
    io::for_each_number({}, code_.nodes.size(), [this](std::size_t node) {
      if (!gate::is_gated(project_.nodes[node])) return;
      Code& code = code_.nodes[node];
      code.sql = hash_compiled(templates_, static_cast<NodeIndex>(node), *code.traits, templates_.manifest());
    });
    for (NodeIndex node = 0; node < code_.nodes.size() && context_ == nullptr; ++node) {
      const auto tested = code_.nodes[node].traits->tested_model;
      if (!tested) continue;
      // Its model's compiled SQL shows what vars do, and its template the branches that overrides can take.
      code_.nodes[node].key.rendering =
          hash_of<CodeHash>(renderings_[node], code_.nodes[*tested].sql.value_or(CodeHash{}));
    }
  }

  void add_project_hook(NodeIndex node) {
    const NodeText& text = templates_.text(node);
    const NodeReach& reach = templates_.reach(node);
    Code& code = code_.nodes[node];
    Traits traits{.hook = text.recipe->hook_time};
    traits.reports_on_run = reports_on_run(node);
    traits.template_clock = reach.rendering.effects.whole_clock();

    const Values::Hashes own = values_.of_parts(reach.rendering);
    const Values::Hashes all = values_.of_parts(reach.machinery);
    gate::Uses uses;
    // A hook that reports on the run sees only the nodes that were built, so each one's key covers it.
    const Values::Hashes more = traits.reports_on_run
                                    ? Values::Hashes()
                                    : values_.of_effects(reach.rendering.effects, node, uses.ingredients);
    Setup setup;
    code.key.text = hash_of<CodeHash>(text.recipe->jinja);
    code.key.rendering = code.key.text;
    setup.macros = hash_of<CodeHash>(own.macros, more.macros, traits.reports_on_run ? 0 : all.macros);
    if (context_ != nullptr) {
      setup.values = hash_of<CodeHash>(own.values, more.values, traits.reports_on_run ? 0 : all.values);
    }
    if (own.lacks_value) uses.unknown = kNotSurveyed;
    traits.in_hooks = std::move(uses);
    results_are_read_ |= traits.reports_on_run;
    code.key.setup = Shared(setup);
    code.traits = Shared(std::move(traits));
    if (code.traits->hook != gate::HookTime::Start ||
        only_inserts(text.recipe->jinja, reach.rendering.effects)) {
      return;
    }

    // It can define what any model's SQL means, as by creating a function.
    started_with_.macros = hash_of(started_with_.macros, text.recipe->jinja, own.macros);
    started_with_.values = hash_of(started_with_.values, own.values);
    // What else it makes from the graph is a table or a function, and those are measured.
    if (reach.rendering.effects.has(Effect::HoldsSetting)) started_with_.macros += more.macros;
    add_named(start_ingredients_, reach.rendering);
  }

  /// A package's hooks work together: Elementary's first one prepares for the one that reads the results.
  [[nodiscard]] bool reports_on_run(NodeIndex node) const {
    const std::string_view package = project_.nodes[node].package();
    for (NodeIndex other = 0; other < code_.nodes.size(); ++other) {
      const bool is_partner = other == node || (package != project_.artifact.project &&
                                                project_.nodes[other].package() == package);
      if (is_partner && templates_.text(other).recipe->hook_time == gate::HookTime::End &&
          templates_.reach(other).rendering.effects.has(Effect::ReadsResults)) {
        return true;
      }
    }
    return false;
  }

  void add_node(NodeIndex index, Traits& traits, Setup& setup) {
    const Node& node = project_.nodes[index];
    const NodeText& text = templates_.text(index);
    Code& code = code_.nodes[index];
    traits.relation = relation_of(node, text, context_ != nullptr && context_->stores_failures);
    if (!traits.relation.empty()) code_.schemas.try_emplace(schema_of(text), text.recipe->schema);
    if (const Deferred* deferred =
            context_ != nullptr ? gate::find_in(context_->deferral.nodes, node.unique_id) : nullptr) {
      code_.deferred_to[index] = deferred->relation;
      code_.schemas.try_emplace(std::string(gate::qualifier_of(deferred->relation)), deferred->schema);
    }
    if (node.type == ResourceType::Source) traits.probes = probes_of(templates_, index);
    if (!gate::is_gated(node) && !node.is_ephemeral()) return;

    if (code_.usual_database.empty()) code_.usual_database = to_lower(text.recipe->schema.database);
    traits.batch = text.recipe->batch;
    if (context_ != nullptr) traits.key_words = words_of_key(node, text);
    if (!text.recipe->valid_to.empty()) traits.valid_to = sql::plain_name(text.recipe->valid_to);
    traits.lifetime = text.recipe->lifetime;
    traits.tested_model = templates_.tested_model(index);
    code.key.relation =
        hash_of<CodeHash>(text.recipe->schema.database, text.recipe->schema.schema, text.alias(node));
    setup.config = text.recipe->config;
    add_rendering(index, traits);
    if (node.is_ephemeral()) return;
    add_hooks(index, traits, setup);

    const NodeReach& reach = templates_.reach(index);
    const bool warns = context_ != nullptr &&
                       (reach.rendering.effects.has(Effect::Warns) || reach.hooks.effects.has(Effect::Warns));
    setup.extras = hash_of<CodeHash>(text.recipe->extras, node.is_test() && !traits.relation.empty(),
                                     node.policy.compare_unrendered_code, warns ? context_->warning_rules : 0,
                                     results_are_read_ ? text.declared : CodeHash{});
  }

  /// Only a survey gives the values of vars, and the versions of what a query reads.
  [[nodiscard]] bool knows_values(const Effects& effects) const {
    const bool asks = effects.has(Effect::ReadsVariable) || effects.has(Effect::RunsStatements);
    return effects.unknown.empty() && (context_ != nullptr || !asks);
  }

  /// How a parent shows in a node's SQL.
  [[nodiscard]] Hash as_parent(NodeIndex parent, bool is_inlined) const {
    const NodeText& text = templates_.text(parent);
    const Hash own = hash_of(project_.nodes[parent].unique_id, text.relation_name, text.recipe->for_readers,
                             is_inlined ? renderings_[parent] : 0);
    const auto deferred = code_.deferred_to.find(parent);
    return deferred == code_.deferred_to.end() ? own : hash_of(own, deferred->second);
  }

  void add_rendering(NodeIndex index, Traits& traits) {
    const Node& node = project_.nodes[index];
    const NodeText& text = templates_.text(index);
    const Reach& reach = templates_.reach(index).rendering;
    const Effects& effects = reach.effects;
    Code& code = code_.nodes[index];

    const bool is_seed = node.type == ResourceType::Seed;
    const auto content = is_seed && hash_seed_ ? hash_seed_(index) : text.content;
    code.key.text = hash_of<CodeHash>(text.recipe->jinja, content.value_or(CodeHash{}));
    if (is_seed) {
      if (content) code.key.rendering = code.key.text;
      return;
    }

    gate::Uses uses;
    add_named(uses.ingredients, reach);
    const Values::Hashes parts = values_.of_parts(reach);
    const Values::Hashes more = values_.of_effects(effects, index, uses.ingredients);
    Hash parents = 0;
    read_values_[index] = (context_ != nullptr ? parts.values : 0) + more.macros + more.values;
    bool lacks_value = parts.lacks_value || more.lacks_value;
    for (const NodeIndex parent : node.parents) {
      const bool is_inlined = parent == traits.tested_model || project_.nodes[parent].is_ephemeral();
      parents += as_parent(parent, is_inlined);
      read_values_[index] += is_inlined ? read_values_[parent] : 0;
      lacks_value |= is_inlined && code_.nodes[parent].traits->in_template.unknown == kNotSurveyed;
    }
    renderings_[index] = hash_of(code.key.text, text.recipe->config, parts.macros, more.macros, parts.values,
                                 more.values, parents, values_.of_dbt(uses.ingredients));
    if (context_ != nullptr) {
      code.key.rendering = hash_of<CodeHash>(renderings_[index], context_->deferral.flags);
      uses.unknown = effects.unknown.empty() && lacks_value ? std::string(kNotSurveyed) : effects.unknown;
    }
    if (effects.has(Effect::PrintsRunStart) && !lacks_value && knows_values(effects)) {
      traits.other_times = read_values_[index];
    }
    traits.in_template = std::move(uses);
    traits.template_clock = effects.whole_clock();
    traits.can_render = context_ != nullptr && !effects.has(Effect::RunsStatements) &&
                        !effects.has(Effect::ReadsCommand) && !text.recipe->batch && !node.is_python &&
                        node.type != ResourceType::Function;
    traits.prints_run = effects.has(Effect::PrintsRunId) || effects.has(Effect::PrintsRunStart);
    traits.picks_sources = effects.has(Effect::ReadsGraph) || effects.reads_outside_catalog();
    traits.may_reshape =
        effects.has(Effect::RunsStatements) || traits.template_clock != sql::Clock::None || node.is_python;
  }

  /// No SQL shows which version of a model a hook's `ref` gives.
  [[nodiscard]] Hash refs_of_hooks(NodeIndex index) const {
    const auto has_jinja = [](const std::string& hook) { return hook.contains("{"); };
    if (std::ranges::none_of(templates_.text(index).recipe->hooks, has_jinja)) return 0;
    Hash hash = 0;
    for (const NodeIndex parent : project_.nodes[index].parents) {
      hash += static_cast<Hash>(templates_.text(parent).recipe->for_readers);
    }
    return hash;
  }

  void add_hooks(NodeIndex index, Traits& traits, Setup& setup) {
    const NodeReach& reach = templates_.reach(index);
    gate::Uses uses{start_ingredients_};
    add_named(uses.ingredients, reach.hooks);
    add_named(uses.ingredients, reach.machinery);

    // A materialization looks only for its own relations, and dates only its own bookkeeping.
    Effects effects = reach.machinery.effects;
    effects.flags.reset(static_cast<std::size_t>(Effect::ReadsCatalog))
        .reset(static_cast<std::size_t>(Effect::NamesRelation));
    if (effects.has(Effect::NamesNodeField)) effects.add(Effect::ReadsNode);
    effects.add(reach.hooks.effects);
    const Values::Hashes hooks = values_.of_parts(reach.hooks);
    const Values::Hashes machinery = values_.of_parts(reach.machinery);
    const Values::Hashes more = values_.of_effects(effects, index, uses.ingredients);
    setup.macros = hash_of<CodeHash>(hooks.macros + refs_of_hooks(index), machinery.macros, more.macros,
                                     started_with_.macros, values_.of_dbt(uses.ingredients));
    traits.template_clock = std::max(traits.template_clock, effects.whole_clock());
    uses.unknown = effects.unknown;
    if (context_ != nullptr) {
      const Hash sql = reach.hooks.effects.has(Effect::ReadsCompiledSql) ? renderings_[index] : 0;
      setup.values = hash_of<CodeHash>(hooks.values + sql, machinery.values, more.values,
                                       started_with_.values, values_.of_target(uses.ingredients));
      if (hooks.lacks_value || machinery.lacks_value || more.lacks_value) {
        uses.unknown = kNotSurveyed;
      }
    } else if (effects.has(Effect::ReadsVariable) || reach.hooks.effects.has(Effect::RunsStatements)) {
      uses.unknown = "var, env_var or a query";
    }
    traits.in_hooks = std::move(uses);
  }

  Shared<Traits> share(Traits traits) {
    Hash likeness = hash_text(traits.relation);
    for (const auto [begin, end] : traits.in_template.ingredients.ranges()) {
      likeness = hash_of(likeness, begin, end);
    }
    return traits_.share(std::move(traits), likeness);
  }

  const Templates& templates_;
  const Project& project_;
  const Context* context_;
  const HashSeed& hash_seed_;
  Values values_;
  Sharer<Traits> traits_;
  Sharer<Setup> setups_;
  std::vector<Hash> renderings_;
  std::vector<Hash> read_values_;  ///< The part of each rendering that is no template or macro.
  bool results_are_read_ = false;
  Values::Hashes started_with_;
  gate::Ingredients start_ingredients_;
  gate::Codebase code_;
};

}  // namespace

gate::Codebase make_codebase(const Templates& templates, const Context* context, const HashSeed& hash_seed) {
  return KeyMaker(templates, context, hash_seed).make();
}

std::string relation_of(const Node& node, const NodeText& text, bool stores_failures) {
  if (node.type == ResourceType::Source) return sql::plain_name(text.relation_name);
  const bool has_relation = node.type == ResourceType::DataTest
                                ? text.recipe->stores_failures.value_or(stores_failures)
                                : (gate::is_gated(node) && !node.is_test()) || node.is_external;
  if (!has_relation) return "";
  const std::string schema = schema_of(text);
  std::string name = sql::plain_name(text.relation_name);
  if (name.empty()) name = (schema.empty() ? "" : schema + '.') + to_lower(text.alias(node));
  return node.type == ResourceType::Function ? name.append(gate::kCall) : name;
}

gate::Names own_schemas(const Manifest& manifest) {
  gate::Names schemas;
  for (NodeIndex node = 0; node < manifest.texts.size(); ++node) {
    if (gate::is_gated(manifest.project.nodes[node])) schemas.insert(schema_of(manifest.texts[node]));
  }
  return schemas;
}

}  // namespace ods::dbt
