#pragma once

#include <span>

#include "dbt/code_draft.hpp"
#include "ods/read.hpp"

namespace ods::dbt {

/// Completes the drafts, one or null for each of the project's nodes, into `Node::code`.
void link_code(Project& project, std::span<CodeDraft* const> drafts, MacroIndex& macros,
               const std::filesystem::path& project_dir, const ReadOptions& options);

}  // namespace ods::dbt
