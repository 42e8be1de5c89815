#include "dbt/code_linker.hpp"

#include <algorithm>

#include "core/graph.hpp"
#include "core/hash.hpp"
#include "io/file.hpp"

namespace ods::dbt {
namespace {

namespace fs = std::filesystem;

Hash hash_file(const fs::path& path) {
  const io::File file = io::File::open(path);
  io::Buffer block;
  Hash hash = 0;
  for (bool more = true; more;) {
    block.resize(0);
    more = file.read(block, std::size_t{1} << 18U);
    hash = hash_text(block.text(), hash);
  }
  return hash;
}

std::optional<Hash> hash_seed(const CodeDraft& draft, bool is_own, const fs::path& project_dir,
                              const ReadOptions& options) {
  // The recorded root goes stale when a project is copied, so the project's own folder comes first.
  for (const fs::path& root :
       {is_own ? project_dir : project_dir / draft.seed_root, project_dir / draft.seed_root}) {
    const fs::path file = root / draft.unhashed_seed;
    if (std::error_code unreadable; !fs::is_regular_file(file, unreadable)) continue;
    if (options.trust_seed_file && !options.trust_seed_file(file)) break;
    return hash_file(file);
  }
  return std::nullopt;
}

/// A name may leave out the database, but not the schema: it could then be any schema's table.
bool names_relation(std::string_view name, std::string_view relation) {
  if (name.ends_with("()")) name.remove_suffix(2);
  if (name == relation) return true;
  return name.find('.') != std::string_view::npos && relation.ends_with(name) &&
         relation[relation.size() - name.size() - 1] == '.';
}

std::string find_undeclared(const SqlInputs& inputs, std::span<const NodeIndex> declared,
                            std::span<CodeDraft* const> drafts) {
  if (!inputs.is_readable) return "tables that ods cannot make out";
  for (const SqlTable& table : inputs.tables) {
    const auto is_named = [&](NodeIndex node) {
      return drafts[node] != nullptr && names_relation(table.name, drafts[node]->relation);
    };
    if (std::ranges::none_of(declared, is_named)) return table.name.empty() ? "\"\"" : table.name;
  }
  return "";
}

}  // namespace

void link_code(Project& project, std::span<CodeDraft* const> drafts, MacroIndex& macros,
               const fs::path& project_dir, const ReadOptions& options) {
  AncestorFinder ancestors(project);
  for (NodeIndex index = 0; index < project.nodes.size(); ++index) {
    Node& node = project.nodes[index];
    if (drafts[index] == nullptr || node.type == ResourceType::Source) continue;
    CodeDraft& draft = *drafts[index];
    Code& code = draft.code;

    for (const MacroName name : draft.materialization_calls)
      code.fingerprint.macros += macros.reach(name).hash;
    for (const MacroName name : draft.hook_calls) {
      code.fingerprint.macros += macros.reach(name).hash;
      code.has_dynamic_hook |= macros.reach(name).is_dynamic;
    }
    if (!draft.unhashed_seed.empty()) {
      code.fingerprint.body =
          hash_seed(draft, node.package() == project.artifact.project, project_dir, options);
    }

    const SqlInputs inputs = std::move(draft.sql).for_adapter(project.artifact.adapter);
    std::vector<NodeIndex> declared = ancestors.named_parents(index);
    declared.push_back(index);
    code.reads_clock = inputs.reads_clock;
    code.undeclared_input = find_undeclared(inputs, declared, drafts);
    node.code = std::make_shared<const Code>(std::move(code));
  }
}

}  // namespace ods::dbt
