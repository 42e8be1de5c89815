#include "report/common.hpp"

namespace ods::report {

json::Writer begin_document(const Project& project) {
  json::Writer out;
  write_artifact(out.begin_object().member("schema_version", 1).key("artifact"), project.artifact);
  return out;
}

std::string end_document(json::Writer out) { return std::move(out.end_object()).take(); }

void write_artifact(json::Writer& out, const Artifact& artifact) {
  out.begin_object().member("path", artifact.path.string()).member("format", to_string(artifact.format));
  out.member_or_null("dbt_version", artifact.dbt_version).member_or_null("project", artifact.project);
  out.member("generated_at", artifact.generated_at).end_object();
}

void write_defaults(json::Writer& out, const Project& project) {
  out.member("uses_dbt_state", project.uses_dbt_state()).key("defaults").begin_object();
  out.member("lag_tolerance_secs", project.uses_dbt_state() ? kDbtStateTolerance : Duration::zero());
  out.member_or_null("decided_by", project.basis.decided_by)
      .member("overridden", project.basis.overridden)
      .end_object();
}

void write_policy_members(json::Writer& out, const Node& node) {
  const FreshnessPolicy& policy = node.policy;
  out.member("unique_id", node.unique_id).member("resource_type", to_string(node.type));
  out.member_or_null("materialized", node.materialized).member("lag_tolerance_secs", policy.lag_tolerance);
  out.member("require_fresh_data_from", to_string(policy.quorum)).key("origin").begin_object();
  out.member("lag_tolerance", to_string(policy.tolerance_origin))
      .member("require_fresh_data_from", to_string(policy.quorum_origin));
  out.end_object().key("applied").begin_array();
  for (const AppliedSetting& setting : policy.applied) {
    out.begin_object().member("setting", setting.setting).key("value").raw(setting.value).end_object();
  }
  out.end_array().key("unapplied").begin_array();
  for (const UnappliedSetting& setting : policy.unapplied) {
    out.begin_object().member("setting", setting.setting).key("value").raw(setting.value);
    out.member("blocks_reuse", setting.blocks_reuse).member("reason", setting.reason).end_object();
  }
  out.end_array().key("unknown").begin_array();
  for (const UnknownSetting& setting : policy.unknown) {
    out.begin_object()
        .member("setting", setting.setting)
        .key("value")
        .raw(setting.value)
        .member("reason", setting.reason)
        .end_object();
  }
  out.end_array().member("reuse_allowed", policy.allows_reuse());
}

void write_loaded_at(json::Writer& out, const LoadedAt& loaded_at) {
  out.begin_object()
      .member("kind", to_string(loaded_at.kind))
      .member_or_null("value", loaded_at.value)
      .end_object();
}

void write_ids(json::Writer& out, std::string_view key, const Project& project,
               std::span<const NodeIndex> nodes) {
  out.key(key).begin_array();
  for (const NodeIndex node : nodes) out.value(project.nodes[node].unique_id);
  out.end_array();
}

Page begin_page(const Project& project) {
  Page page;
  page.line({"Read " + describe(project.artifact), Style::Dim});
  return page;
}

std::string describe(const Artifact& artifact) {
  std::string facts = artifact.format == ArtifactFormat::Manifest ? "manifest" : "Information Schema";
  if (!artifact.project.empty()) facts += " of " + artifact.project;
  if (!artifact.dbt_version.empty()) facts += ", dbt " + artifact.dbt_version;
  if (artifact.generated_at) {
    facts += ", " + format_instant(std::chrono::floor<Duration>(*artifact.generated_at));
  }
  return fmt::format("{} ({})", artifact.path == "-" ? "standard input" : artifact.path.string(), facts);
}

std::string describe(const LoadedAt& loaded_at) {
  if (loaded_at.kind == LoadedAt::Kind::WarehouseMetadata) return "warehouse metadata";
  return fmt::format("{} {}", to_string(loaded_at.kind), trim(loaded_at.value));
}

std::string describe_defaults(const Project& project) {
  const DefaultsBasis& basis = project.basis;
  std::string why = "no node configures dbt State";
  if (basis.overridden) {
    why = "--defaults says so";
  } else if (basis.configuring_nodes == 1) {
    why = fmt::format("{} configures dbt State", project.label(basis.decided_by));
  } else if (basis.configuring_nodes > 1) {
    why = fmt::format("{} and {} configure dbt State", project.label(basis.decided_by),
                      counted(basis.configuring_nodes - 1, "other"));
  }
  return fmt::format("Default: {} and any, because {}",
                     project.uses_dbt_state() ? format_duration(kDbtStateTolerance) : "0", why);
}

std::string describe_lag(std::optional<Duration> lag) { return lag ? format_duration(*lag) : "unbounded"; }

std::string describe_time(std::chrono::milliseconds time) {
  using namespace std::chrono;
  const std::string sign = time.count() < 0 ? "-" : "";
  time = abs(time);
  if (time < minutes{1}) return fmt::format("{}{:.1f}s", sign, duration<double>(time).count());
  if (time < hours{1}) return sign + format_duration(round<seconds>(time));
  const auto whole = round<minutes>(time).count();
  return whole % 60 == 0 ? fmt::format("{}{}h", sign, whole / 60)
                         : fmt::format("{}{}h {}m", sign, whole / 60, whole % 60);
}

std::string_view kind_of(const Node& node) {
  return node.has_policy() && !node.materialized.empty() ? std::string_view(node.materialized)
                                                         : to_string(node.type);
}

std::vector<Text> describe_settings(const FreshnessPolicy& policy) {
  std::vector<Text> lines;
  lines.reserve(policy.unknown.size());
  for (const UnknownSetting& setting : policy.unknown) {
    lines.emplace_back(
        fmt::format("unknown {} = {} blocks reuse: {}", setting.setting, setting.value, setting.reason),
        Style::Bad);
  }
  for (const UnappliedSetting& setting : policy.unapplied) {
    lines.emplace_back(fmt::format("unapplied {} = {}: {}", setting.setting, setting.value, setting.reason),
                       setting.blocks_reuse ? Style::Warning : Style::Plain);
  }
  for (const AppliedSetting& setting : policy.applied) {
    lines.emplace_back(fmt::format("applied {} = {}", setting.setting, setting.value));
  }
  return lines;
}

std::string list_labels(const Project& project, std::span<const NodeIndex> nodes, std::size_t most) {
  std::vector<std::string_view> labels;
  labels.reserve(nodes.size());
  for (const NodeIndex node : nodes) labels.push_back(project.label(node));
  return list_some(labels, most);
}

}  // namespace ods::report
