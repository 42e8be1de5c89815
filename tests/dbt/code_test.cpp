#include <doctest/doctest.h>

#include "support/manifests.hpp"

namespace ods::test {
namespace {

Code code_of(const std::string& config, const std::string& more = "", const std::string& macros = "") {
  return *node_of(
              read_whole(manifest_of({{"source.s"}, {"model.a", config, {"source.s"}, more}}, "", macros)),
              "model.a")
              .code;
}

std::string macro(const std::string& name, const std::string& body, const std::string& calls = "") {
  return R"("macro.p.)" + name + R"(": {"macro_sql": ")" + body + R"(", "depends_on": {"macros": [)" + calls +
         "]}}";
}

TEST_CASE("config counts unless it only describes") {
  const Fingerprint plain = code_of("").fingerprint;
  for (const char* config :
       {R"("tags": ["x"])", R"("meta": {"a": 1})", R"("docs": {"show": false})",
        R"("state": {"lag_tolerance": "1h"})", R"("freshness": {})", R"("unique_key": null)"}) {
    CHECK(code_of(config).fingerprint == plain);
  }
  for (const char* config : {R"("unique_key": "id")", R"("file_format": "parquet")",
                             R"("post-hook": [{"sql": "x"}])", R"("materialized": "view")"}) {
    CHECK(code_of(config).fingerprint.config != plain.config);
  }
  CHECK(code_of(R"("a": {"x": 1, "y": [1, 2]}, "b": 1)").fingerprint ==
        code_of(R"("b":1,"a":{"y":[1,2],"x":1})").fingerprint);
  CHECK(code_of(R"("a": [1, 2])").fingerprint != code_of(R"("a": [2, 1])").fingerprint);
}

TEST_CASE("YAML counts once a setting sends it to the warehouse") {
  const std::string integer = R"("columns": {"id": {"data_type": "int", "description": "a"}})";
  const std::string text = R"("columns": {"id": {"data_type": "text", "description": "b"}})";
  CHECK(code_of("", integer).fingerprint == code_of("", text).fingerprint);
  for (const char* config : {R"("contract": {"enforced": true})", R"("persist_docs": {"columns": true})"}) {
    CHECK(code_of(config, integer).fingerprint != code_of(config, text).fingerprint);
  }
}

TEST_CASE("macros count when a hook or the materialization reaches them") {
  const auto macros_hash = [](const std::string& config, const std::string& inner_name,
                              const std::string& body) {
    const std::string others = macro("outer", "", R"("macro.p.default__inner")") + ", " +
                               macro("materialization_table_default", "{{ create() }}");
    return code_of(config, "", others + ", " + macro(inner_name, body)).fingerprint.macros;
  };
  const std::string hook = R"("post-hook": [{"sql": "{{ p.outer() }}"}])";
  CHECK(macros_hash(hook, "duckdb__inner", "1") != macros_hash(hook, "duckdb__inner", "2"));
  const std::string dispatching = R"("post-hook": "{{ adapter.dispatch('fix')() }}")";
  CHECK(macros_hash(dispatching, "default__fix", "1") != macros_hash(dispatching, "default__fix", "2"));
  CHECK(macros_hash("", "duckdb__inner", "1") == macros_hash("", "duckdb__inner", "2"));
  CHECK(macros_hash("", "create", "1") != macros_hash("", "create", "2"));
  const std::string custom = R"("materialized": "incremental", "incremental_strategy": "my+own")";
  CHECK(macros_hash(custom, "get_incremental_my_own_sql", "1") !=
        macros_hash(custom, "get_incremental_my_own_sql", "2"));
}

TEST_CASE("meta counts once a hook reads it") {
  const auto with_meta = [](const std::string& hook, int number) {
    return code_of(R"("post-hook": ")" + hook + R"(", "meta": {"n": )" + std::to_string(number) + "}")
        .fingerprint;
  };
  CHECK(with_meta("{{ model.config.meta.n }}", 1) != with_meta("{{ model.config.meta.n }}", 2));
  CHECK(with_meta("{{ log(this) }}", 1) == with_meta("{{ log(this) }}", 2));
}

TEST_CASE("an on-run-start hook counts for every node, and an on-run-end hook for none") {
  const auto beside_hook = [](const std::string& tag, const std::string& sql) {
    const std::string hook =
        R"("resource_type": "operation", "tags": [")" + tag + R"("], "raw_code": ")" + sql + '"';
    return node_of(read_whole(manifest_of({{"model.a"}, {"test.hook", "", {}, hook}})), "model.a")
        .code->fingerprint;
  };
  CHECK(beside_hook("on-run-start", "1") != beside_hook("on-run-start", "2"));
  CHECK(beside_hook("on-run-end", "1") == beside_hook("on-run-end", "2"));
}

TEST_CASE("a unit test changes with its model's template, even where the compiled SQL does not") {
  const auto unit_test = [](const std::string& checksum, const std::string& macro_body) {
    const std::string model =
        R"("raw_code": "{% if x %}{{\nm() }}{% endif %}", "checksum": ")" + checksum + '"';
    const std::string text = manifest_of({{"model.a", "", {}, model}, {"unit_test.u", "", {"model.a"}}}, "",
                                         macro("m", macro_body));
    return node_of(read_whole(text), "unit_test.u").code->fingerprint;
  };
  CHECK(unit_test("1", "1") != unit_test("2", "1"));
  CHECK(unit_test("1", "1") != unit_test("1", "2"));
}

TEST_CASE("a hook is dynamic when it reaches a var, the environment or a query") {
  CHECK(code_of(R"("pre-hook": [{"sql": "set x = {{ var('x') }}"}])").has_dynamic_hook);
  CHECK(code_of(R"("sql_header": "{{ env_var ('X') }}")").has_dynamic_hook);
  CHECK(code_of(R"("post-hook": "{{ m() }}")", "",
                macro("m", "{{ n() }}") + ", " + macro("n", "{% do run_query('x') %}"))
            .has_dynamic_hook);
  CHECK_FALSE(code_of(R"("post-hook": "analyze {{ this }}")", "",
                      macro("materialization_table_default", "{{ var('x') }}"))
                  .has_dynamic_hook);
}

TEST_CASE("a table is declared if it is a parent, an inlined parent's parent, or the node itself") {
  const auto undeclared = [](const std::string& sql) {
    const Project project =
        read_whole(manifest_of({{"source.s"},
                                {"source.t"},
                                {"model.e", R"("materialized": "ephemeral")", {"source.s"}},
                                {"model.a", "", {"model.e"}, R"("compiled_code": ")" + sql + '"'}}));
    return node_of(project, "model.a").code->undeclared_input;
  };
  CHECK(undeclared("select * from DB.main.s, main.s, db.main.a").empty());
  CHECK(undeclared("select * from db.main.t") == "db.main.t");
  CHECK(undeclared("select * from s") == "s");
  CHECK(undeclared("select * from other_db.main.s") == "other_db.main.s");
}

}  // namespace
}  // namespace ods::test
