#include <doctest/doctest.h>

#include <algorithm>

#include "core/text.hpp"
#include "dbt/run/artifacts.hpp"
#include "io/file.hpp"
#include "ods/history.hpp"
#include "pipeline/common.hpp"
#include "support/errors.hpp"
#include "support/scripted_dbt.hpp"

namespace ods::test {
namespace {

using Names = std::multiset<std::string>;
using Words = std::vector<std::string>;

NodeSpec hook(const std::string& time, const std::string& sql) {
  return {"operation.shop.shop-on-run-" + time + "-0", "", {}, R"("raw_code": ")" + sql + '"'};
}

/// Two models on one source, one of them with a tolerance, and a test on both. All are built.
struct Shop : ScriptedDbt {
  Shop()
      : ScriptedDbt({{"source.raw"},
                     {"model.orders", R"("state": {"lag_tolerance": "4h"})", {"source.raw"}},
                     {"model.items", R"("state": {"lag_tolerance": 0})", {"source.raw"}},
                     {"test.related", "", {"model.orders", "model.items"}}}) {
    build();
  }

  static Reason reason(const BuildReport& report, const std::string& id) {
    return report.plan.decisions.at(report.plan.project.find(full_id(id)).value())->reason;
  }
  [[nodiscard]] gate::Run results() const {
    return dbt::read_run_results(folder() / "target/run_results.json");
  }
  [[nodiscard]] std::string state() const {
    return std::string(io::read_text_file(folder() / ".ods/state.json", 1).text());
  }
};

TEST_CASE_FIXTURE(Shop, "a first build parses, surveys, builds and seals; one with no change only surveys") {
  CHECK(commands() == Words{"parse", "run-operation", "build", "run-operation"});
  CHECK(build().plan.due().empty());
  CHECK(commands() == Words{"run-operation"});
  CHECK(results().results.empty());
}

TEST_CASE_FIXTURE(Shop, "the readers of a table with an access policy are built daily") {
  const auto tomorrow = [](BuildRequest& request) {
    request.options.now = clock_now() + std::chrono::days{1};
    request.dry_run = true;
  };
  CHECK(build({}, tomorrow).plan.due().empty());
  masked = {"raw"};
  CHECK(build().plan.due().empty());
  CHECK(reason(build({}, tomorrow), "model.items") == Reason::WeakEvidence);
  masked = {"items"};
  CHECK(reason(build({}, tomorrow), "test.related") == Reason::WeakEvidence);
}

TEST_CASE_FIXTURE(Shop, "a run that defers removes the pull requests that have been out of use for a month") {
  const auto as = [](const std::string& environment, int days_ago) {
    return [=](BuildRequest& request) {
      request.options.environment = environment;
      request.options.now = clock_now() - std::chrono::days{days_ago};
    };
  };
  const Words deferring{"--defer", "--state", "absent"};
  before_call = [](const std::string& command) { return command == "build" ? 1 : 0; };
  build(deferring, as("prod/old", 31));
  build(deferring, as("prod/recent", 29));
  build({}, as("prod/own", 31));
  build(deferring, as("prod/new", 0));
  Words left;
  for (const EnvironmentSummary& each : list_environments(folder(), {})) left.push_back(each.name);
  CHECK(left == Words{"prod", "prod/new", "prod/own", "prod/recent"});
}

TEST_CASE_FIXTURE(Shop, "a shadow run counts a model that fails as wrongly kept") {
  status_of = [](const std::string& name) { return name == "items" ? "error" : ""; };
  const BuildReport report = build({}, [](BuildRequest& request) { request.shadow = true; });
  CHECK(report.shadow->wrongly_kept == std::vector{report.plan.project.find(full_id("model.items")).value()});
  CHECK(read_history({folder()}, "items").runs.at(0).node->fate == Fate::Failed);
}

TEST_CASE_FIXTURE(Shop, "a shadow run's history has the failure of a model that it could not check") {
  nodes[2].more = R"("raw_code": "select random() as r", "compiled_code": "select random() as r")";
  build();
  status_of = [](const std::string& name) { return name == "items" ? "error" : ""; };
  CHECK(build({}, [](BuildRequest& request) { request.shadow = true; }).shadow->wrongly_kept.empty());
  CHECK(read_history({folder()}, "items").runs.at(0).node->fate == Fate::Failed);
}

TEST_CASE_FIXTURE(Shop, "another dbt than the last manifest's parses again") {
  version = "1.12.0";
  build({}, [](BuildRequest& request) { request.dry_run = true; });
  CHECK(commands() == Words{"run-operation", "parse", "run-operation"});
}

TEST_CASE_FIXTURE(Shop, "a dry run changes no state and builds nothing") {
  ++tables["raw"];
  const std::string before = state();
  CHECK(build({}, [](BuildRequest& request) { request.dry_run = true; }).plan.due().size() == 2);
  CHECK(built.empty());
  CHECK(state() == before);
}

TEST_CASE_FIXTURE(Shop, "a comment is rendered once and builds nothing") {
  nodes[2].more =
      R"("raw_code": "-- x\nselect 1 from db.main.raw", "compiled_code": "-- x\nselect 1 from db.main.raw")";
  CHECK(build().plan.due().empty());
  CHECK(commands() == Words{"parse", "run-operation", "compile"});
  build();
  CHECK(commands() == Words{"run-operation"});
}

TEST_CASE_FIXTURE(Shop, "dbt v2 renders nothing in a project with hooks, which it would run") {
  version = "2.0.0";
  nodes.push_back(hook("end", "select 1"));
  build();
  nodes[2].more = R"("raw_code": "-- x\nselect 1 from db.main.raw")";
  build();
  CHECK(commands() == Words{"parse", "run-operation", "build", "run-operation"});
}

TEST_CASE_FIXTURE(Shop, "a test that fails while its input is held back gets that input, and runs again") {
  ++tables["raw"];
  status_of = [&](const std::string& name) {
    return name == "related" && !built.contains("orders") ? "fail" : "";
  };
  const BuildReport report = build();
  CHECK(built == Names{"items", "orders", "related", "related"});
  CHECK(report.dbt_status == 0);
  CHECK(report.recorded.failed.empty());
  CHECK(reason(report, "model.orders") == Reason::HeldInputFailed);
  CHECK(results().results.size() == 3);
  CHECK(build().plan.due().empty());
}

TEST_CASE_FIXTURE(Shop, "a test that fails anyway runs twice, and no more") {
  ++tables["raw"];
  status_of = [](const std::string& name) { return name == "related" ? "fail" : ""; };
  CHECK(build().dbt_status == 1);
  CHECK(built.count("related") == 2);
}

TEST_CASE_FIXTURE(Shop,
                  "a test that warned runs again when the rules for warnings change, however they are set") {
  status_of = [](const std::string& name) { return name == "related" ? "warn" : ""; };
  build({"--full-refresh"});
  CHECK(build().plan.due().empty());
  variables["DBT_ENGINE_WARN_ERROR"] = "1";
  CHECK(reason(build(), "test.related") == Reason::RulesChanged);
  CHECK(build({"--warn-error"}).plan.due().empty());
}

TEST_CASE_FIXTURE(Shop, "an outside write is undone, and only that table is built") {
  ++tables["orders"];
  CHECK(reason(build(), "model.orders") == Reason::ModifiedOutside);
  CHECK(built == Names{"orders", "related"});
  nodes[1].config = R"("state": {"ignore_external_modifications": true})";
  ++tables["orders"];
  build();
  CHECK(built == Names{"related"});
}

TEST_CASE_FIXTURE(Shop, "a source that moves while dbt runs leaves its readers due") {
  const int before = ++tables["raw"];
  before_call = [&](const std::string& command) {
    if (command == "build") ++tables["raw"];
    return 0;
  };
  build();
  before_call = {};
  tables["raw"] = before;
  CHECK(reason(build(), "model.items") == Reason::InputsUnrecorded);
}

TEST_CASE_FIXTURE(Shop, "a build that dies, or cannot be sealed, leaves its nodes due") {
  for (const std::string broken : {"build", "seal"}) {
    ++tables["raw"];
    before_call = [&](const std::string& command) {
      const bool dies = broken == "build" ? command == "build" : !built.empty();
      return dies ? 137 : 0;
    };
    CHECK(build().dbt_status == (broken == "build" ? 137 : 0));
    before_call = {};
    CHECK(reason(build(), "model.items") ==
          (broken == "build" ? Reason::LastAttemptUnrecorded : Reason::Unsealed));
  }
}

TEST_CASE_FIXTURE(Shop, "what is built while the project is being edited stays due") {
  ++tables["raw"];
  before_call = [&](const std::string& command) {
    if (command == "build") std::filesystem::remove(folder() / "models/all.sql");
    return 0;
  };
  CHECK(build().recorded.to_build_again.size() == 2);
}

TEST_CASE_FIXTURE(Shop, "a project hook that is new, edited or failed runs, carried by a test") {
  nodes.push_back(hook("end", "select 1"));
  CHECK(reason(build(), "test.related") == Reason::HookDue);
  CHECK(build().plan.due().empty());
  nodes.back() = hook("end", "select 2");
  status_of = [](const std::string& name) { return name.ends_with("end-0") ? "error" : ""; };
  CHECK(build().dbt_status == 1);
  status_of = succeeds;
  build();
  CHECK(built == Names{"related"});
  CHECK(build().plan.due().empty());
}

TEST_CASE_FIXTURE(Shop, "what was built after a failed on-run-start is not trusted") {
  nodes.push_back(hook("start", "select 1"));
  status_of = [](const std::string& name) { return name.ends_with("start-0") ? "error" : ""; };
  build();
  status_of = succeeds;
  CHECK(reason(build(), "model.orders") == Reason::LastBuildPartial);
}

TEST_CASE_FIXTURE(Shop, "a model brings its tests, unless a flag or variable says not") {
  const auto selected = [&](Words flags) {
    const Plan plan =
        build(std::move(flags), [](BuildRequest& request) { request.force = request.dry_run = true; }).plan;
    return plan.due().size();
  };
  CHECK(selected({"-s", "items"}) == 2);
  CHECK(selected({"--select=items", "--indirect-selection", "cautious"}) == 1);
  CHECK(selected({"-s", "items", "orders", "--indirect-selection", "cautious"}) == 3);
  CHECK(selected({"--resource-type", "test"}) == 1);
  variables["DBT_EXCLUDE_RESOURCE_TYPES"] = "unit_test test";
  CHECK(selected({}) == 2);
  CHECK(commands() == Words{"run-operation"});
}

TEST_CASE_FIXTURE(Shop, "dbt is asked for what ods cannot evaluate, and its --state is kept for deferral") {
  ++tables["raw"];
  listed = {"model.items", "model.orders"};
  build({"-s", "state:modified+", "--defer", "--state", "prod"});
  CHECK(commands().front() == "ls");
  CHECK(built == Names{"items"});
  const Words& words =
      std::ranges::find_if(calls, [](const DbtCall& call) { return !call.is_captured; })->words;
  CHECK(*(std::ranges::find(words, "--defer-state") + 1) == "prod");
  CHECK_FALSE(is_one_of("state:modified+", words));
}

TEST_CASE_FIXTURE(Shop, "a partial build forces everything, and is not trusted") {
  variables["DBT_EMPTY"] = "true";
  CHECK(reason(build(), "model.orders") == Reason::Forced);
  variables.clear();
  CHECK(reason(build(), "model.orders") == Reason::LastBuildPartial);
}

TEST_CASE_FIXTURE(Shop, "versions that do not move when a table is replaced are no longer trusted") {
  versions_move = false;
  build();
  CHECK(has_logged("versions are not trusted"));
  CHECK(reason(build(), "model.items") == Reason::SourceUnmeasured);
}

TEST_CASE_FIXTURE(Shop, "a run on a clock that was ahead holds nothing back") {
  ++tables["raw"];
  build({}, [](BuildRequest& request) { request.options.now = *parse_instant("2099-01-01T00:00:00Z"); });
  ++tables["raw"];
  build();
  CHECK(built.contains("items"));
}

TEST_CASE_FIXTURE(Shop, "mistakes are named") {
  CHECK(fails_with([&] { build({}, [](BuildRequest& request) { request.options.environment = "dev"; }); },
                   "--target dev"));
  CHECK(fails_with([&] { build({}, [](BuildRequest& request) { request.options.select = {"nope"}; }); },
                   "matches no node"));
  CHECK(fails_with([&] { build({"-s", "--full-refresh"}); }, "-s needs a value"));
  CHECK(fails_with([&] { build({"orders"}); }, "not a dbt flag"));
  build({}, [&](BuildRequest& request) { request.options.state_file = folder() / "other.json"; });
  CHECK(has_logged("other.json has no recorded build for 'prod'"));
  version = "1.6.18";
  CHECK(fails_with([&] { build(); }, "this is dbt 1.6.18"));
  before_call = [](const std::string& /*command*/) { return 2; };
  CHECK_THROWS_AS(build(), DbtFailure);
}

}  // namespace
}  // namespace ods::test
