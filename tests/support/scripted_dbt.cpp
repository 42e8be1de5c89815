#include "support/scripted_dbt.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <fstream>

#include "core/text.hpp"
#include "io/file.hpp"
#include "io/json_writer.hpp"
#include "pipeline/common.hpp"

namespace ods::test {
namespace {

namespace fs = std::filesystem;

std::string name_of(const std::string& id) { return id.substr(id.rfind('.') + 1); }

void write(const fs::path& path, std::string_view text) {
  fs::create_directories(path.parent_path());
  std::ofstream(path) << text;
}

std::string command_of(const DbtCall& call) {
  return *std::ranges::find_if(call.words, [](const std::string& word) {
    return is_one_of(word, std::array{"parse", "ls", "run-operation", "compile", "build"});
  });
}

std::string now() { return format_instant(clock_now()); }

}  // namespace

ScriptedDbt::ScriptedDbt(std::vector<NodeSpec> its_nodes) : nodes(std::move(its_nodes)) {
  write(folder() / "dbt_project.yml", "name: shop\nprofile: shop\n");
  for (const NodeSpec& node : nodes) {
    if (node.id.starts_with("source.")) tables[name_of(node.id)] = 0;
  }
}

BuildReport ScriptedDbt::build(std::vector<std::string> dbt_flags,
                               const std::function<void(BuildRequest&)>& adjust) {
  calls.clear();
  built.clear();
  log_.clear();
  write(folder() / "models/all.sql", manifest_of(nodes));
  BuildRequest request;
  request.options.dbt_flags = std::move(dbt_flags);
  request.options.log = [this](LogLevel /*level*/, std::string_view message) {
    log_.append(message) += '\n';
  };
  request.options.variables = [this](const std::string& name) -> std::optional<std::string> {
    if (name == "DBT_PROJECT_DIR") return folder().string();
    return variables.contains(name) ? std::optional(variables.at(name)) : std::nullopt;
  };
  request.run_dbt = [this](const DbtCall& call) { return answer(call); };
  if (adjust) adjust(request);
  return ods::build(request);
}

std::vector<std::string> ScriptedDbt::commands() const {
  std::vector<std::string> names;
  std::ranges::transform(calls, std::back_inserter(names), command_of);
  return names;
}

bool ScriptedDbt::has_logged(std::string_view text) const { return log_.contains(text); }

DbtExit ScriptedDbt::answer(const DbtCall& call) {
  calls.push_back(call);
  const std::string command = command_of(call);
  if (const int status = before_call ? before_call(command) : 0; status != 0) {
    return {status, "it went wrong"};
  }
  if (command == "run-operation") return {0, survey()};
  write_manifest();
  if (command == "build") return {run_nodes(call)};
  std::string output = "Running with dbt=" + version + '\n';
  for (const std::string& id : listed) output += fmt::format("{{\"unique_id\": \"{}\"}}\n", full_id(id));
  return {0, output};
}

void ScriptedDbt::write_manifest() {
  std::string text = manifest_of(
      nodes, fmt::format(R"("invocation_id": "{}", "generated_at": "{}")", ++invocations_, now()));
  text.replace(text.find("1.11.0"), 6, version);
  // Only a command that renders leaves compiled SQL.
  if (command_of(calls.back()) != "build" && command_of(calls.back()) != "compile") {
    for (auto at = text.find("compiled_code"); at != std::string::npos; at = text.find("compiled_code", at)) {
      text[at + 9] = 'n';
    }
  }
  write(folder() / "target/manifest.json", text);
}

std::string ScriptedDbt::survey() const {
  std::vector<std::string> relations;
  std::vector<std::string> signals;
  std::vector<std::string> names;
  std::vector<std::string> settings;
  for (const auto& [name, table_version] : tables) {
    relations.push_back(fmt::format(R"(["db.main", "{}", "table", "id\u001fint", null, null, {}])", name,
                                    masked.contains(name)));
    signals.push_back(fmt::format(R"({{"key": "db.main.{}", "{}": "{}"}})", name,
                                  versions_move ? "scan" : "metadata", versions_move ? table_version : 0));
  }
  names.reserve(nodes.size());
  for (const NodeSpec& node : nodes) names.push_back("\"db.main." + name_of(node.id) + '"');
  settings.reserve(variables.size());
  for (const auto& [name, value] : variables) settings.push_back(fmt::format(R"("{}": "{}")", name, value));
  const std::vector<std::string> facts{
      fmt::format(
          R"({{"target": "prod", "dbt": "{}", "at": "{}", "settings": {{{}}}, "traits": {{"has_versions": true, "lists_functions": true}}}})",
          version, now(), fmt::join(settings, ", ")),
      R"({"date": "2027-01-01", "database": "db", "search_path": ["main"]})",
      fmt::format(R"({{"listed": ["db.main"], "relations": [{}], "functions": []}})",
                  fmt::join(relations, ", ")),
      fmt::format(R"({{"signals": [{}], "versioned": [{}], "hashed": []}})", fmt::join(signals, ", "),
                  fmt::join(names, ", ")),
      R"({"done": true})"};
  return fmt::format("ods-survey {}\n", fmt::join(facts, "\nods-survey "));
}

int ScriptedDbt::run_nodes(const DbtCall& call) {
  const auto state = std::ranges::find(call.words, "--state");
  const bool is_all = state == call.words.end() || !is_one_of("result:skipped", call.words);
  const std::string due(is_all ? ""
                               : io::read_text_file(fs::path(*(state + 1)) / "run_results.json", 1).text());
  std::vector<std::string> rows;
  std::set<std::string> blocking;
  int exit_status = 0;
  for (const NodeSpec& node : nodes) {
    const std::string id = node.id.starts_with("operation.") ? node.id : full_id(node.id);
    const std::string name = name_of(id);
    const bool is_blocked = std::ranges::any_of(
        node.parents, [&](const std::string& parent) { return blocking.contains(parent); });
    if (is_blocked) blocking.insert(node.id);
    const bool is_due = is_all || id.starts_with("operation.") || due.contains(json::quoted(id));
    if (id.starts_with("source.") || !is_due) continue;
    const std::string status = is_blocked ? "skipped" : status_of(name);
    const bool has_failed = is_one_of(status, std::array{"error", "fail"});
    exit_status |= static_cast<int>(has_failed);
    if (has_failed && id.starts_with("model.")) blocking.insert(node.id);
    if (!is_blocked && !id.starts_with("operation.")) built.insert(name);
    if (status.empty() && id.starts_with("model.")) tables[name] = invocations_;
    rows.push_back(fmt::format(
        R"({{"status": "{}", "unique_id": "{}", "timing": [{{"started_at": "{}", "completed_at": "{}"}}]}})",
        status.empty() ? "success" : status, id, now(), now()));
  }
  write(
      folder() / "target/run_results.json",
      fmt::format(
          R"({{"metadata": {{"dbt_schema_version": "https://schemas.getdbt.com/dbt/run-results/v6.json", )"
          R"("invocation_id": "{}", "generated_at": "{}"}}, "results": [{}], "args": {{"which": "build"}}}})",
          invocations_, now(), fmt::join(rows, ", ")));
  return exit_status;
}

}  // namespace ods::test
