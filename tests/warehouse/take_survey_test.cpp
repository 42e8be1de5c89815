#include <doctest/doctest.h>
#include <fmt/format.h>

#include <vector>

#include "warehouse/printed.hpp"
#include "warehouse/survey.hpp"

namespace ods::test {
namespace {

using gate::Names;
using gate::Survey;
using gate::SurveyRequest;
using Failures = gate::ByName<std::string>;

constexpr std::size_t kLongestArgument = 128'000;
constexpr std::string_view kMeasuredA =
    R"({"versioned": ["db.raw.a"], "signals": [{"key": "db.raw.a", "scan": "1"}]})";

struct Taken {
  Survey survey;
  std::vector<std::string> texts;
  std::string lines;
};

/// Gives each call the next of `outputs`, and checks that the returned lines lead to the same survey.
Taken take(const SurveyRequest& request, const std::vector<std::string>& outputs) {
  Taken taken;
  const auto run = [&](const std::string& text) {
    taken.texts.push_back(text);
    return outputs.at(taken.texts.size() - 1);
  };
  taken.lines = warehouse::take_survey("duckdb", request, run, taken.survey);
  CHECK(taken.texts.size() == outputs.size());

  Survey again;
  CHECK(warehouse::read_survey(taken.lines, again) != taken.survey.failures.contains(""));
  CHECK(again.failures == taken.survey.failures);
  CHECK(again.versioned == taken.survey.versioned);
  CHECK(again.schemas == taken.survey.schemas);
  for (const auto& [name, relation] : taken.survey.relations) {
    CHECK(again.relations.at(name).signals == relation.signals);
  }
  return taken;
}

SurveyRequest two_tables() {
  SurveyRequest request;
  request.schemas["db.raw"] = {.database = "db", .schema = "raw"};
  request.versions = {"db.raw.a", "db.raw.b"};
  return request;
}

std::string failing(std::string_view step, std::string_view names, std::string_view error) {
  return printed({fmt::format(R"({{"trying": "{}", "names": [{}]}})", step, names)}) + database_error(error);
}

bool has(const std::string& text, std::string_view part) { return text.contains(part); }

TEST_CASE("a failed batch is tried again a member at a time") {
  const std::string listed = connected() + printed({kListingFact});
  const Taken taken =
      take(two_tables(), {listed + failing("measure", R"("db.raw.a", "db.raw.b")", "broken"),
                          listed + printed({kMeasuredA}) + failing("measure", R"("db.raw.b")", "broken")});
  CHECK(has(taken.texts[0], R"(["measure",[["v","db.raw.",["a","b"]]]])"));
  CHECK(has(taken.texts[1], R"(["measure",[["v","db.raw.",["a"]]]],["measure",[["v","db.raw.",["b"]]]])"));
  CHECK(taken.survey.failures == Failures{{"db.raw.b", "broken"}});
  CHECK(taken.survey.relations.at("db.raw.a").signals.scan);
  CHECK(taken.survey.versioned == Names{"db.raw.a", "db.raw.b"});
  CHECK_FALSE(has(taken.lines, "secret"));
}

TEST_CASE("a suspect goes last, and costs no second call") {
  SurveyRequest request = two_tables();
  request.versions = {"db.raw.a"};
  request.probes["p"] = {.sql = "select nope"};
  request.suspects = {"p"};
  const Taken taken = take(
      request, {connected() + printed({kListingFact, kMeasuredA}) + failing("probe", R"("p")", "no column")});
  CHECK(taken.texts[0].find(R"(["measure")") < taken.texts[0].find(R"(["probe")"));
  CHECK(taken.survey.failures == Failures{{"p", "no column"}});
}

TEST_CASE("the rest is surveyed after a probe fails") {
  SurveyRequest request = two_tables();
  request.probes["p"] = {.sql = "select nope"};
  const std::string listed = connected() + printed({kListingFact});
  const Taken taken = take(
      request, {listed + failing("probe", R"("p")", "no column"), listed + printed({kMeasuredA, kDoneFact})});
  CHECK_FALSE(has(taken.texts[1], "select nope"));
  CHECK(taken.survey.relations.at("db.raw.a").signals.scan);
}

TEST_CASE("a schema that cannot be listed takes only its own tables with it") {
  SurveyRequest request = two_tables();
  request.schemas["db.closed"] = {.database = "db", .schema = "closed"};
  request.versions = {"db.raw.a", "db.closed.t"};
  const Taken taken = take(request, {connected() + failing("list", R"("db.closed", "db.raw")", "denied"),
                                     connected() + failing("list", R"("db.closed")", "denied"),
                                     connected() + printed({kListingFact, kMeasuredA, kDoneFact})});
  CHECK_FALSE(has(taken.texts[2], "db.closed"));
  CHECK(taken.survey.failures == Failures{{"db.closed", "denied"}});
  CHECK(taken.survey.schemas == Names{"db.raw"});
}

TEST_CASE("a failure of the outside catalog only leaves it empty") {
  SurveyRequest request;
  request.own_schemas = Names{"db.raw"};
  const Taken taken = take(request, {connected() + failing("outside", R"("")", "too much data")});
  CHECK_FALSE(taken.survey.outside_catalog);
  CHECK(taken.survey.failures.empty());
}

TEST_CASE("a warehouse that cannot be reached is not asked twice") {
  const Taken taken = take(two_tables(), {printed({kTargetFact}) + database_error("refused")});
  CHECK(taken.survey.target);
  CHECK(taken.survey.date.empty());
  CHECK(taken.survey.failures == Failures{{"", "refused"}});
}

TEST_CASE("after twelve calls the rest has failed") {
  SurveyRequest request;
  std::vector<std::string> outputs;
  for (int number = 10; number < 30; ++number) {
    request.probes[std::to_string(number)] = {.sql = "select nope"};
    if (number < 22) outputs.push_back(connected() + failing("probe", fmt::format(R"("{}")", number), "no"));
  }
  const Taken taken = take(request, outputs);
  CHECK(taken.survey.failures.size() == 20);
  CHECK(taken.survey.failures.at("21") == "no");
  CHECK(taken.survey.failures.at("22").starts_with("not looked at"));
}

TEST_CASE("what does not fit in one argument goes in a further call") {
  SurveyRequest request;
  request.probes["first"] = {.sql = std::string(70'000, 'a')};
  request.probes["huge"] = {.sql = std::string(200'000, 'b')};
  request.probes["second"] = {.sql = std::string(70'000, 'c')};
  const Taken taken = take(request, {connected() + printed({R"({"probe": "first", "row": "1"})", kDoneFact}),
                                     connected() + printed({R"({"probe": "second", "row": "2"})", kDoneFact}),
                                     connected() + printed({kDoneFact})});
  for (const std::string& text : taken.texts) CHECK(text.size() < kLongestArgument);
  CHECK(has(taken.texts[1], "cccc"));
  CHECK(taken.survey.probes.size() == 2);
  CHECK(taken.survey.failures == Failures{{"huge", "not looked at, as the request is too long"}});
}

TEST_CASE("every adapter's text is plain Jinja that fits in one argument") {
  SurveyRequest request = two_tables();
  for (int number = 0; number < 20'000; ++number) {
    request.versions.insert(fmt::format("db.raw.table_{}", number));
  }
  for (const char* adapter : {"duckdb", "postgres", "snowflake", "bigquery", "databricks", "unheard_of"}) {
    const std::string text = warehouse::survey_text(adapter, request);
    CHECK(text.size() < kLongestArgument);
    CHECK(has(text, "set traits"));
    CHECK_FALSE(has(text, "{% block"));
    CHECK_FALSE(has(text, "{#"));
  }
}

TEST_CASE("a request's text stays inside its quotes") {
  SurveyRequest request;
  request.probes["p"] = {.sql = "'\"\\{%#}\né😀"};
  request.variables = {"DBT_ENV_SECRET_KEY", "REGION"};
  const std::string text = warehouse::survey_text("duckdb", request);
  CHECK(has(text, R"("\\u0027\\u0022\\u005c\\u007b\\u0025\\u0023\\u007d\\u000a\\u00e9\\ud83d\\ude00")"));
  CHECK(has(text, R"(fromjson('["REGION"]'))"));
}

}  // namespace
}  // namespace ods::test
