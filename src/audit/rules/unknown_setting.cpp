#include "audit/rules.hpp"

namespace ods::audit {
namespace {

Problems find_unknown_setting(const Subject& subject) {
  Problems problems =
      problems_from_unknown(subject.project, UnknownSetting::Kind::UnknownKey,
                            "Correct or remove the key. Until then the node is never reused.");
  const Problems misplaced = problems_from_notes(subject.project, SettingNote::Kind::Misplaced);
  problems.append_range(misplaced);
  return problems;
}

}  // namespace

const Rule kUnknownSetting{"unknown-setting", Severity::Error, "A mistyped or misplaced key.", R"(
dbt 1.x accepts any key, so a typo such as `lag_tolerence` leaves the default
in force without a word. A node with an unknown key under `state` or
`freshness.build_after` is never reused.

The rule also finds `build_after.depends_on`, which dbt 1.10.0 renamed to
`updates_on`, and keys that sit one level too high or under `freshness`. dbt
ignores a misplaced key, and newer releases drop an unknown one from
`build_after`, so those change no policy.

Correct the key, or move it where the finding says.
)",
                           find_unknown_setting};

}  // namespace ods::audit
