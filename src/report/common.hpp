#pragma once

#include <fmt/format.h>

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/text.hpp"
#include "io/json_writer.hpp"
#include "ods/decision.hpp"
#include "report/page.hpp"

namespace ods::report {

/// Only the program makes reports, and it may choose its cores.
inline constexpr io::Threads kThreads{.are_pinned = true};

/// Opens a command's JSON document, with its version and the artifact that was read.
[[nodiscard]] json::Writer begin_document(const Project& project);
[[nodiscard]] std::string end_document(json::Writer out);

void write_artifact(json::Writer& out, const Artifact& artifact);
void write_defaults(json::Writer& out, const Project& project);

/// The members that describe a node's policy, without braces.
void write_policy_members(json::Writer& out, const Node& node);
void write_loaded_at(json::Writer& out, const LoadedAt& loaded_at);
void write_ids(json::Writer& out, std::string_view key, const Project& project,
               std::span<const NodeIndex> nodes);

/// A page that starts by saying which artifact was read.
[[nodiscard]] Page begin_page(const Project& project);

using ods::describe;
[[nodiscard]] std::string describe(const Artifact& artifact);
[[nodiscard]] std::string describe(const LoadedAt& loaded_at);
[[nodiscard]] std::string describe_defaults(const Project& project);
[[nodiscard]] std::string describe_lag(std::optional<Duration> lag);

/// `0.4s`, `12m 5s` or `3h 10m`.
[[nodiscard]] std::string describe_time(std::chrono::milliseconds time);

/// Pages about runs end up in CI logs, which wrap badly.
inline constexpr std::size_t kRunPageWidth = 100;

/// Its materialization, or else its resource type.
[[nodiscard]] std::string_view kind_of(const Node& node);

/// A line for each unknown, unapplied or applied setting.
[[nodiscard]] std::vector<Text> describe_settings(const FreshnessPolicy& policy);

[[nodiscard]] std::string list_labels(const Project& project, std::span<const NodeIndex> nodes,
                                      std::size_t most);

}  // namespace ods::report
