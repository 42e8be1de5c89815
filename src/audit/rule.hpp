#pragma once

#include <fmt/format.h>

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "audit/settings.hpp"
#include "ods/project.hpp"

namespace ods::audit {

struct AppliedLimit {
  const Limit& limit;
  NodeSet nodes;
};

/// What a rule looks at: always the whole project, so that selecting cannot change a finding.
struct Subject {
  const Project& project;
  std::vector<NodeIndex> parents_first;
  std::vector<AppliedLimit> limits;
};

/// The texts leave out the node's own name, so that one cause on many nodes reads as one group.
struct Problem {
  NodeIndex node = 0;
  std::string message;
  std::string fix;
  bool is_minor = false;  ///< Reported as a note, unless the user has set the rule's severity.
  Duration excess{0};     ///< For a limit: the value that passes it. The largest is shown first.
};

using Problems = std::vector<Problem>;

struct Rule {
  std::string_view name;
  Severity severity;
  std::string_view summary;
  std::string_view manual;  ///< Markdown paragraphs.
  Problems (*check)(const Subject&);
  bool needs_written_text = false;
};

[[nodiscard]] std::span<const Rule* const> all_rules();

/// Throws `Error` for an unknown name.
[[nodiscard]] const Rule& find_rule(std::string_view name);

// Shared by several rules.

[[nodiscard]] std::string_view folder_of(const Node& node);
[[nodiscard]] Problems problems_from_notes(const Project& project, SettingNote::Kind kind);
[[nodiscard]] Problems problems_from_unknown(const Project& project, UnknownSetting::Kind kind,
                                             std::string_view fix);

/// For each node, whether new data can ever reach it. Seeds, and what is made only of seeds, get none.
[[nodiscard]] NodeSet gets_new_data(const Subject& subject);

}  // namespace ods::audit
