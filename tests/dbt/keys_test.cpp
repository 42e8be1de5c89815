#include "dbt/code/keys.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include <array>
#include <random>

#include "dbt/code/footprints.hpp"
#include "io/json_writer.hpp"
#include "support/entries.hpp"
#include "support/manifests.hpp"

namespace ods::test {
namespace {

std::string macro(const std::string& name, const std::string& body, const std::string& package = "shop") {
  return json::quoted("macro." + package + '.' + name) + R"(: {"macro_sql": )" + json::quoted(body) + '}';
}

std::string jinja(const std::string& text) { return R"("raw_code": )" + json::quoted(text); }
std::string post_hook(const std::string& text) {
  return R"("post-hook": [{"sql": )" + json::quoted(text) + "}]";
}

/// A model `a` on a source, and all that its key can depend on.
struct Setup {
  std::string config{};
  std::string more{};
  std::string macros{};
  std::string vars = "{}";
  gate::ByName<Hash> variables{};
  std::vector<NodeSpec> others{};
  bool has_survey = true;

  [[nodiscard]] dbt::Manifest manifest() const {
    std::vector<NodeSpec> nodes = others;
    nodes.insert(nodes.end(), {{"source.s"}, {"model.a", config, {"source.s"}, more}});
    return read_with_texts(manifest_of(nodes, "", macros));
  }

  [[nodiscard]] gate::Code code(const std::string& id = "model.a") const {
    const dbt::Manifest read = manifest();
    dbt::Vars values;
    REQUIRE(dbt::add_cli_vars(values, vars));
    gate::Survey survey;
    survey.target.emplace().variables = variables;
    const dbt::Deferral none;
    const dbt::Context context{
        .survey = survey, .flag = [](std::string_view /*name*/) { return ""; }, .deferral = none};
    return dbt::make_codebase(dbt::Templates(read, {&values, false}), has_survey ? &context : nullptr, {})
        .nodes.at(*read.project.find(full_id(id)));
  }

  [[nodiscard]] gate::Key key() const { return code().key; }

  /// What it touches if it runs this SQL, and these statements besides.
  [[nodiscard]] gate::Footprint footprint(const std::string& sql,
                                          const std::vector<std::string>& statements = {}) const {
    Setup ran = *this;
    ran.more += (more.empty() ? jinja(sql) : "") + R"(, "compiled_code": )" + json::quoted(sql);
    const dbt::Manifest read = ran.manifest();
    const dbt::Vars none;
    const dbt::Templates templates(read, {&none});
    const gate::Codebase codebase = dbt::make_codebase(templates, nullptr, {});
    gate::Survey survey;
    survey.relations["db.main.s"] = {};
    gate::Run run;
    run.results["model.shop.a"].outcome = gate::Outcome::Succeeded;
    const dbt::Statements log{{"model.shop.a", statements}};
    dbt::Footprints(templates, codebase)
        .complete(run, {read, &log, &survey}, {read.project, codebase, {}, {}}, {});
    return run.results["model.shop.a"].footprint;
  }
};

TEST_CASE("config counts unless it only describes") {
  const gate::Key plain = Setup{}.key();
  for (const char* config :
       {R"("tags": ["x"])", R"("meta": {"a": 1})", R"("docs": {"show": false})",
        R"("state": {"lag_tolerance": "1h"})", R"("freshness": {})", R"("unique_key": null)"}) {
    CHECK(Setup{config}.key() == plain);
  }
  for (const char* config : {R"("unique_key": "id")", R"("file_format": "parquet")",
                             R"("post-hook": [{"sql": "x"}])", R"("materialized": "view")"}) {
    CHECK(Setup{config}.key().setup->config != plain.setup->config);
  }
  CHECK(Setup{R"("a": {"x": 1, "y": [1, 2]}, "b": 1)"}.key() ==
        Setup{R"("b":1,"a":{"y":[1,2],"x":1})"}.key());
  CHECK(Setup{R"("a": [1, 2])"}.key() != Setup{R"("a": [2, 1])"}.key());
}

TEST_CASE("YAML counts once a setting, a hook or the adapter sends it to the warehouse") {
  const std::string integer = R"("columns": {"id": {"data_type": "int", "description": "a"}})";
  const std::string text = R"("columns": {"id": {"data_type": "text", "description": "b"}})";
  for (const std::string& config :
       {std::string(), post_hook("{{ log(model.name ~ config.get('unique_key')) }}")}) {
    CHECK(Setup{config, integer}.key() == Setup{config, text}.key());
  }
  for (const std::string& config :
       {std::string(R"("contract": {"enforced": true})"), std::string(R"("persist_docs": {"columns": true})"),
        post_hook("{{ model.columns }}"), post_hook("{{ m(model) }}"), post_hook("{{ graph.nodes }}")}) {
    CHECK(Setup{config, integer}.key() != Setup{config, text}.key());
  }
  CHECK(Setup{"", R"("columns": {"id": {"databricks_tags": {"a": 1}}})"}.key() !=
        Setup{"", R"("columns": {"id": {}})"}.key());
}

TEST_CASE("a macro counts wherever it can be reached from") {
  const auto differs = [](const std::string& config, const std::string& name) {
    const std::string others = macro("outer", "{{ adapter.dispatch('inner', 'p')() }}") + ", " +
                               macro("materialization_table_default", "{{ create() }}", "dbt") + ", ";
    return Setup{config, "", others + macro(name, "1")}.key() !=
           Setup{config, "", others + macro(name, "2")}.key();
  };
  CHECK(differs(post_hook("{{ shop.outer() }}"), "duckdb__inner"));
  CHECK_FALSE(differs(post_hook("{{ shop.outer() }}"), "snowflake__inner"));
  CHECK(differs(post_hook("{{ apply(factor) }}"), "factor"));
  CHECK_FALSE(differs("", "duckdb__inner"));
  CHECK(differs("", "create"));
  CHECK(differs("", "drop_relation"));
  CHECK(differs(R"("materialized": "incremental", "incremental_strategy": "my+own")",
                "get_incremental_my_own_sql"));
}

TEST_CASE("another package's macro counts only where it is named or dispatched to") {
  const auto differs = [](const std::string& text, const std::string& name) {
    const std::string table = macro("materialization_table_default", "{{ create() }}", "dbt") + ", ";
    return Setup{"", jinja(text), table + macro(name, "1", "p")}.key() !=
           Setup{"", jinja(text), table + macro(name, "2", "p")}.key();
  };
  CHECK_FALSE(differs("{{ create() }}", "create"));
  CHECK(differs("{{ p.create() }}", "create"));
  CHECK(differs("{{ adapter.dispatch('create', 'p')() }}", "default__create"));
}

TEST_CASE("a var counts where it is read: by name, computed, scoped, merged or through another") {
  const auto differs = [](const std::string& text, const std::string& before, const std::string& after) {
    return Setup{.more = jinja(text), .vars = before}.key() !=
           Setup{.more = jinja(text), .vars = after}.key();
  };
  CHECK(differs("{{ var('k') }}", "k: 1", "k: 2"));
  CHECK(differs("{{ var('k') }}", "k: 1", "k: '1'"));
  CHECK(differs("{{ var.has_var('k') }}", "j: 1", "k: 1"));
  CHECK_FALSE(differs("{{ var('k', 1) }} {# var('j') #} var('j')", "j: 1", "j: 2"));
  CHECK(differs("{{ var('k' ~ 2) }}", "j: 1", "j: 2"));
  CHECK(differs("{{ var(default='k', var_name='j') }}", "j: 1", "j: 2"));
  CHECK(differs("{{ var('k') }}", "shop: {k: 1}", "shop: {k: 2}"));
  CHECK(differs("{{ var('k') }}", "{a: &a {k: 1}, <<: *a}", "{a: &a {k: 2}, <<: *a}"));
  CHECK(differs("{{ var('k') }}", R"({k: "{{ var('j') }}", j: 1})", R"({k: "{{ var('j') }}", j: 2})"));
}

TEST_CASE("an environment variable counts as dbt sees it, and is unknown until it has been asked for") {
  const std::string hook = post_hook("grant select to {{ env_var('WHO') }}");
  CHECK(Setup{.config = hook, .variables = {{"WHO", 1}}}.key() !=
        Setup{.config = hook, .variables = {{"WHO", 2}}}.key());
  CHECK(Setup{.config = hook, .variables = {{"WHO", 1}}}.code().traits->in_hooks.unknown.empty());
  CHECK_FALSE(Setup{.config = hook}.code().traits->in_hooks.unknown.empty());
  CHECK_FALSE(Setup{.config = hook, .has_survey = false}.code().traits->in_hooks.unknown.empty());
  CHECK(Setup{.config = post_hook("analyze {{ this }}"), .has_survey = false}
            .code()
            .traits->in_hooks.unknown.empty());
}

TEST_CASE("an on-run-start hook counts for every node, and an on-run-end hook for none") {
  const auto beside_hook = [](const std::string& time, const std::string& sql) {
    return Setup{.others = {{"operation.shop.shop-on-run-" + time + "-0", "", {}, jinja(sql)}}}.key();
  };
  CHECK(beside_hook("start", "1") != beside_hook("start", "2"));
  CHECK(beside_hook("end", "1") == beside_hook("end", "2"));
}

TEST_CASE("a unit test changes with its model's template, even where the compiled SQL does not") {
  for (const bool has_survey : {false, true}) {
    const auto unit_test = [&](const std::string& text, const std::string& body) {
      return Setup{.more = jinja(text),
                   .macros = macro("m", body),
                   .others = {{"unit_test.u", "", {"model.a"}}},
                   .has_survey = has_survey}
          .code("unit_test.u")
          .key;
    };
    CHECK(unit_test("{{ m() }}", "1") != unit_test("{{ m() }} ", "1"));
    CHECK(unit_test("{{ m() }}", "1") != unit_test("{{ m() }}", "2"));
  }
}

TEST_CASE("a template is rendered only if that cannot write, and does not depend on the command") {
  const std::string macros = macro("run_query", "", "dbt") + ", " + macro("m", "{% do run_query('x') %}");
  const auto can_render = [&](const std::string& text) {
    return Setup{"", jinja(text), macros}.code().traits->can_render;
  };
  for (const char* text :
       {"{{ m() }}", "{% set f = m %}", "{{ adapter.execute('x') }}", "{{ adapter.anything_new() }}",
        "{{ flags.WHICH }}", "{% if model.batch %}{% endif %}", "{{ render(x) }}", "{{ context['m']() }}",
        R"({{ f("{{ m() }}") }})"}) {
    CHECK_MESSAGE(!can_render(text), text);
  }
  for (const char* text :
       {"m() {# m() #}", "{% raw %}{{ m() }}{% endraw %}", "{{ adapter.get_columns_in_relation(this) }}",
        R"({{ config(post_hook="{{ m() }}") }})", "{{ x.m }} {{ f(m=1) }}"}) {
    CHECK_MESSAGE(can_render(text), text);
  }
}

TEST_CASE("Jinja's clock is an instant, unless it is only a date or only printed") {
  const auto clock_of = [](const std::string& text) {
    return Setup{"", jinja(text)}.code().traits->template_clock;
  };
  CHECK(clock_of("'{{ run_started_at }}' '{{ invocation_id }}' {{ modules.datetime.timedelta(1) }}") ==
        sql::Clock::None);
  CHECK(clock_of("{% set id = invocation_id %} '{{ id }}' '{{ env_var('RUN', invocation_id) }}'") ==
        sql::Clock::None);
  CHECK(clock_of("{{ log(modules.datetime.datetime.now() ~ run_started_at.hour) }}") == sql::Clock::None);
  for (const char* text :
       {"{{ run_started_at.strftime('%Y-%m-%d') }}", "{{ run_started_at.date() }}",
        "{{ run_started_at.year }}", "{{ (run_started_at - modules.datetime.timedelta(days=1)).date() }}",
        "{{ modules.datetime.datetime.now().strftime('%Y%m%d') }}",
        "{% set d = modules.datetime %}{{ d.date.today() }}"}) {
    CHECK_MESSAGE(clock_of(text) == sql::Clock::Date, text);
  }
  for (const char* text :
       {"{{ run_started_at.hour }}", "{{ (run_started_at - modules.datetime.timedelta(days=0.5)).date() }}",
        "{{ f(run_started_at - modules.datetime.timedelta(1)).date() }}",
        "{{ modules.datetime.datetime.now(zone).date() }}",
        "{{ run_started_at.astimezone(modules.pytz.timezone('CET')).date() }}",
        "{% if invocation_id %}{% endif %}", "{% set id = invocation_id %}{{ id[:2] }}",
        "{% set id = invocation_id %}{% set other = id %}", "{% set ns.id = invocation_id %}",
        "{{ env_var('RUN', invocation_id) | length }}",
        "{% set d = modules.datetime %}{{ d.datetime.today() }}", "{{ run_started_at - x }}",
        "{{ log('') ~ run_started_at.hour }}", "{{ 1 if x ~ run_started_at ~ y else 2 }}"}) {
    CHECK_MESSAGE(clock_of(text) == sql::Clock::Instant, text);
  }
}

TEST_CASE("a key holds just the macros that a hook can reach, through any tangle of calls") {
  constexpr std::size_t kMacros = 9;
  std::mt19937 random(5);
  for (int round = 0; round < 30; ++round) {
    std::array<std::array<std::size_t, 2>, kMacros> calls{};
    for (auto& called : calls) called = {random() % kMacros, random() % (3 * kMacros)};
    const auto key_with_edit = [&](std::size_t edited) {
      // Another node has part of the tangle searched first.
      Setup setup{.config = post_hook("{{ m0() }}"), .others = {{"model.A", post_hook("{{ m4() }}")}}};
      for (std::size_t at = 0; at < 3 * kMacros; ++at) {
        const std::string body =
            at < kMacros ? fmt::format("{{{{ m{}() ~ m{}() }}}}", calls.at(at)[0], calls.at(at)[1]) : "";
        if (at > 0) setup.macros += ',';
        setup.macros += macro(fmt::format("m{}", at), at == edited ? body + "edit" : body);
      }
      return setup.key();
    };
    std::set<std::size_t> reached{0};
    for (std::size_t step = 0; step < kMacros * kMacros; ++step) {
      if (reached.contains(step % kMacros)) {
        reached.insert(calls.at(step % kMacros).begin(), calls.at(step % kMacros).end());
      }
    }
    const gate::Key plain = key_with_edit(3 * kMacros);
    for (std::size_t edited = 0; edited < 3 * kMacros; ++edited) {
      REQUIRE((key_with_edit(edited) != plain) == reached.contains(edited));
    }
  }
}

TEST_CASE("SQL that is hashed as it is read gives the same code as SQL that is kept") {
  const std::string text = fixture_manifest("dbt-1.10");
  const MemoryFile file(text);
  const auto code_of = [&](dbt::Texts texts, bool has_hashes) {
    ReadOptions options;
    options.window_bytes = 2000;
    const dbt::Manifest read =
        dbt::read_whole_manifest({ArtifactFormat::Manifest, file.path, "."}, options, texts);
    CHECK(std::ranges::any_of(read.texts, [](const auto& node) { return node.compiled_hash.has_value(); }) ==
          has_hashes);
    const dbt::Vars none;
    return dbt::make_codebase(dbt::Templates(read, {&none}), nullptr, {}).nodes;
  };
  CHECK(std::ranges::equal(code_of(dbt::Texts::SqlHashed, true), code_of(dbt::Texts::Kept, false), {},
                           &gate::Code::sql, &gate::Code::sql));
}

/// A stamped model, in a manifest that a partial parse at 10:00:40 left with the start time of yesterday's
/// run.
dbt::Manifest stamped_manifest(const std::string& columns) {
  const std::string more = jinja("select '{{ run_started_at }}' as at, '{{ var('day') }}' as day") +
                           R"(, "compiled_code": )" + json::quoted("select " + columns);
  dbt::Manifest read = read_with_texts(manifest_of({{"model.a", "", {}, more}}));
  read.project.artifact.started_at = parse_instant("2027-01-01T09:00:00Z");
  read.project.artifact.generated_at = parse_instant("2027-01-02T10:00:40Z");
  return read;
}

TEST_CASE("the run's start is a stamp however slowly dbt starts") {
  const dbt::Manifest read = stamped_manifest("'2027-01-02 10:00:01.5+00:00' as at, 1 as day");
  const dbt::Vars none;
  const dbt::Templates templates(read, {&none});
  const gate::Codebase codebase = dbt::make_codebase(templates, nullptr, {});
  gate::Run run;
  gate::NodeResult& result = run.results["model.shop.a"] = {gate::Outcome::Succeeded};
  dbt::Footprints(templates, codebase).complete(run, {read}, {read.project, codebase, {}, {}}, {});
  CHECK(result.footprint.stamps == std::vector<std::string>{"at"});
  CHECK(result.footprint.clock == sql::Clock::None);
}

TEST_CASE("a time from a var counts as SQL, however near it is to the run's start") {
  const auto hash_of_sql = [](const std::string& columns, const char* day) {
    const dbt::Manifest read = stamped_manifest(columns);
    dbt::Vars vars;
    gate::Survey survey;
    survey.target.emplace();
    const dbt::Deferral none;
    const dbt::Context context{.survey = survey, .flag = {}, .deferral = none};
    if (day != nullptr) REQUIRE(dbt::add_cli_vars(vars, fmt::format("{{day: '{}'}}", day)));
    return dbt::make_codebase(dbt::Templates(read, {&vars}), day != nullptr ? &context : nullptr, {})
        .nodes.at(0)
        .sql.value();
  };
  const std::string early = "'2027-01-02 10:00:01' as at";
  const std::string late = "'2027-01-02 10:00:30' as at";
  CHECK(hash_of_sql(early, "same") == hash_of_sql(late, "same"));
  CHECK(hash_of_sql(early, "2027-01-02 10:00:01") != hash_of_sql(late, "2027-01-02 10:00:30"));
  CHECK(hash_of_sql(early, nullptr) != hash_of_sql(late, nullptr));
  const std::string beside = ", '2027-01-02 10:00:35' as day";
  CHECK(hash_of_sql(early + beside, "same") != hash_of_sql(late + beside, "same"));
}

TEST_CASE("a footprint has what is neither a parent nor the node itself, from its SQL and its hooks") {
  using Names = std::vector<std::string>;
  CHECK(Setup{}.footprint("select * from DB.main.s, main.s, db.main.a").reads.empty());
  CHECK(Setup{}.footprint("select * from s, other.main.s").reads == Names{"other.main.s", "s"});
  const gate::Footprint hooked = Setup{post_hook("{{ m() }}")}.footprint(
      "select 1", {"create table db.main.a__dbt_tmp as (select 1)", "insert into log select * from raw.b",
                   "update db.main.a set x = 1"});
  CHECK(hooked.reads == Names{"raw.b"});
  CHECK(hooked.writes == Names{"log"});
}

TEST_CASE("a hook resets a table if it can undo what another node wrote there") {
  const auto resets = [](const std::string& hook) {
    return !Setup{post_hook(hook)}.footprint("select 1").resets.empty();
  };
  for (const char* hook :
       {"create or replace table t (i int)", "drop table if exists t", "truncate table t", "delete from t",
        "delete from t where true", "insert overwrite t select 1", "delete from t where i = 1",
        "update t set i = 1", "delete from t where day = current_date"}) {
    CHECK_MESSAGE(resets(hook), hook);
  }
  for (const char* hook : {"create table if not exists t (i int)", "insert into t values (1)",
                           "delete from t where model = '{{ this }}'",
                           "delete from t where day < current_date - 30", "alter table t add column j int"}) {
    CHECK_FALSE_MESSAGE(resets(hook), hook);
  }
}

TEST_CASE("a query tag may name the run and the thread") {
  const gate::Code code =
      Setup{.config = R"("materialized": "table")",
            .macros = macro("materialization_table_default", "{{ set_query_tag() }}") + ',' +
                      macro("set_query_tag", "{% do run_query(tojson([invocation_id, thread_id])) %}")}
          .code();
  CHECK(code.traits->in_hooks.unknown.empty());
  CHECK(code.traits->template_clock == sql::Clock::None);
}

TEST_CASE("an incremental model repeats unless it is an ordinary one") {
  const auto repeats = [](const std::string& key, const std::string& rest) {
    return Setup{R"("materialized": "incremental", "unique_key": )" + key}
        .footprint("select * from db.main.s " + rest)
        .repeats;
  };
  const std::string newest = " (select max(id) from db.main.a)";
  CHECK_FALSE(repeats(R"("id")", ""));
  CHECK_FALSE(repeats(R"("id")", "where id >=" + newest));
  CHECK_FALSE(repeats("null", "where id >" + newest));
  CHECK(repeats("null", ""));
  CHECK(repeats("null", "where id >=" + newest));
  CHECK(repeats(R"("id")", "where id >" + newest + " limit 10"));
  CHECK_FALSE(
      repeats(R"("id")", "where id >=" + newest + " qualify row_number() over (partition by id) = 1"));
  CHECK(repeats(R"("id")", "where id >=" + newest + " qualify sum(v) over (order by id) > 0"));
  CHECK(repeats(R"("id")", "join db.main.a using (id)"));
  CHECK(repeats(R"("id")", "cross join (select sum(v) as so_far from db.main.a) b where id >=" + newest));
  CHECK_FALSE(repeats(R"("id")", "cross join (select sum(v) as so_far from db.main.a where id <" + newest +
                                     ") b where id >=" + newest));
}

}  // namespace
}  // namespace ods::test
