#include "audit/rules.hpp"

#include "warehouse/template.hpp"

namespace ods::audit {
namespace {

Problems find_unmeasured_source(const Subject& subject) {
  const Project& project = subject.project;
  NodeSet is_read(project.nodes.size());
  for (const Node& node : project.nodes) {
    if (!node.has_policy()) continue;
    for (const NodeIndex parent : node.parents) is_read[parent] = true;
  }

  NodeSet is_file(project.nodes.size());
  for (const RebuildCause& cause : project.rebuild_causes) {
    is_file[cause.node] = cause.kind == RebuildCause::Kind::FileSource;
  }
  Problems problems;
  for (NodeIndex index = 0; index < project.nodes.size(); ++index) {
    const Node& node = project.nodes[index];
    if (node.type != ResourceType::Source || !is_read[index]) continue;
    const bool is_measured = node.loaded_at.kind != LoadedAt::Kind::WarehouseMetadata ||
                             warehouse::has_own_survey(project.artifact.adapter);
    if (is_measured && !is_file[index]) continue;
    problems.push_back({index,
                        is_file[index] ? "it is a file, so its new data cannot be seen"
                                       : "it has no loaded_at_field or loaded_at_query, and this warehouse "
                                         "does not show when a table's rows change",
                        is_file[index] ? "Load it into a table, or give its readers a tolerance."
                                       : "Add loaded_at_field or loaded_at_query.",
                        !project.uses_dbt_state()});
  }
  return problems;
}

}  // namespace

const Rule kUnmeasuredSource{"unmeasured-source", Severity::Warning,
                             "A source that models read whose new data cannot be seen.", R"(
What cannot be measured counts as new data, so everything that reads the source is built whenever its tolerance
allows. On DuckDB, Postgres, Snowflake, BigQuery and Databricks, `ods state build` measures tables by itself. On any
other warehouse a source needs `loaded_at_field` or `loaded_at_query`. A source that is a file is never measured.

In a project that does not rely on dbt State these findings are only notes.
)",
                             find_unmeasured_source};

}  // namespace ods::audit
