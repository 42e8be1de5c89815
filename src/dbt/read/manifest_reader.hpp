#pragma once

#include <vector>

#include "dbt/read/node_text.hpp"
#include "ods/read.hpp"

namespace ods::dbt {

[[nodiscard]] ReadOptions with_implied_needs(ReadOptions options);

[[nodiscard]] Project read_manifest(const ArtifactLocation& location, const ReadOptions& options);

/// A project with its graph, its tests, and the text of everything that builds it.
struct Manifest {
  Project project;
  std::vector<NodeText> texts;  ///< One for each node.
  std::vector<MacroText> macros;
  Hash groups = 0;  ///< They are no nodes, but Jinja's `graph` has them.
};

/// With the texts of only those nodes that `options` asks for.
[[nodiscard]] Manifest read_manifest_with_texts(const ArtifactLocation& location, const ReadOptions& options);

/// Throws `Error` for an Information Schema, which has no such text.
[[nodiscard]] Manifest read_whole_manifest(const ArtifactLocation& location, ReadOptions options,
                                           Texts texts = Texts::Kept);

}  // namespace ods::dbt
