#include "audit/rules.hpp"

namespace ods::audit {
namespace {

Problems find_unreadable_setting(const Subject& subject) {
  return problems_from_unknown(subject.project, UnknownSetting::Kind::UnreadableValue,
                               "Correct or remove the value. Until then the node is never reused.");
}

}  // namespace

const Rule kUnreadableSetting{"unreadable-setting", Severity::Error, "A value that cannot be read.", R"(
The key is known but its value is not a duration, quorum or boolean. A common
cause is Jinja that was quoted inside a SQL `config()` and so never rendered.
ods does not guess: the tolerance shows as 0, the quorum as `any`, and the node
is never reused.

Write a duration such as `4h`, a quorum of `any` or `all`, or `true` or
`false`.
)",
                              find_unreadable_setting};

}  // namespace ods::audit
