#include "audit/rules.hpp"

namespace ods::audit {
namespace {

Problems find_unportable_setting(const Subject& subject) {
  return problems_from_notes(subject.project, SettingNote::Kind::Unportable);
}

}  // namespace

const Rule kUnportableSetting{"unportable-setting",
                              Severity::Warning,
                              "A value that dbt 1.x and v2 treat differently.",
                              R"(
`1M` is a minute on 1.x and a month on v2, and months and years differ in
length. v2 rejects capitals (`4H`, `ALL`), bare numbers, commas, parts of a
second and `if_table_missing`. dbt State on 1.x ignores
`execute_hooks_on_reuse`, and the count and period of `build_after`.

Write durations in lower case with `s`, `m`, `h`, `d` or `w`, under
`state.lag_tolerance`.
)",
                              find_unportable_setting,
                              true};

}  // namespace ods::audit
