#include "dbt/run/command_lines.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace ods::dbt {
namespace {

Settings settings_of(const std::vector<std::string>& flags,
                     const std::map<std::string, std::string>& variables = {}) {
  return {flags, [variables](const std::string& name) {
            return variables.contains(name) ? std::optional(variables.at(name)) : std::nullopt;
          }};
}

std::string joined(const DbtCall& call) { return fmt::format("{}", fmt::join(call.words, " ")); }

TEST_CASE("each flag reaches the calls that take it") {
  const Settings settings =
      settings_of({"-tprod", "--vars", "{a: 1}", "-qf", "--sample=3 days", "--warn-error", "-s", "a", "b",
                   "--log-level", "none", "--no-write-json", "--misspelt"});
  const CommandLines lines("dbt", settings, "own");
  CHECK(joined(lines.parse()) == "dbt --warn-error parse -tprod --vars {a: 1} --misspelt --log-path own");
  CHECK(
      joined(lines.survey("bare", true))
          .starts_with(
              "dbt run-operation ods_survey -tprod --vars {a: 1} --log-path own --quiet --project-dir bare"));
  CHECK(
      joined(lines.build({})) ==
      "dbt --warn-error build -tprod --vars {a: 1} -q -f --sample=3 days -s a b --log-level none --misspelt");
  CHECK(joined(lines.build({.selection_folder = "due"})).find("-s a b") == std::string::npos);
  CHECK(lines.survey("bare", true).variables.at("DBT_LOG_LEVEL") == "info");
  CHECK(lines.survey("bare", true).variables.at("DBT_WRITE_JSON") == "true");
  CHECK(lines.survey("bare", false).variables.at("DBT_WRITE_JSON") == "false");
  CHECK_FALSE(lines.build({}).variables.contains("DBT_LOG_LEVEL"));
}

TEST_CASE("a flag beats a variable, the newer prefix the older, and either the project") {
  Settings settings =
      settings_of({"--no-empty"}, {{"DBT_EMPTY", "1"}, {"DBT_TARGET", "old"}, {"DBT_ENGINE_TARGET", "new"}});
  settings.use_project_flags({{"warn_error", "true"}, {"target", "project"}});
  CHECK_FALSE(settings.builds_partly());
  CHECK(settings.is_on("warn-error"));
  CHECK(settings.value("target") == "new");
  settings.use_version(DbtVersion("1.10.23"));
  CHECK(settings.value("target") == "old");
}

TEST_CASE("the variables that dbt sees count, not ours") {
  Settings settings = settings_of({}, {{"DBT_EMPTY", "1"}});
  CHECK(settings.use_variables_seen({{"DBT_FULL_REFRESH", "true"}}));
  CHECK(settings.unusual_build() == "--full-refresh");
  CHECK_FALSE(settings.builds_partly());
}

}  // namespace
}  // namespace ods::dbt
