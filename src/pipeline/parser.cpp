#include "pipeline/parser.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "io/durable_file.hpp"
#include "pipeline/common.hpp"

namespace ods::pipeline {
namespace {

namespace fs = std::filesystem;

std::string describe_inputs(const Session& session) {
  const dbt::Settings& settings = session.settings;
  const bool wants_fresh_parse = settings.value("partial-parse") && !settings.is_on("partial-parse");
  if (!session.files || session.files->has_computed_variable || wants_fresh_parse) return "";
  Hash hash = hash_of(session.files->contents, session.commands.hash_of_parse(),
                      fs::absolute(session.project_dir).string());
  for (const std::string_view name : {"target", "profile", "profiles-dir", "use-v2-parser",
                                      "maximum-seed-size-mib", "packages-install-path"}) {
    hash = hash_of(hash, settings.value(name).value_or(""));
  }
  for (const std::string& name : session.files->variables) {
    if (!name.starts_with("DBT_ENV_SECRET")) {
      hash = hash_of(hash, session.request.options.variables(name).value_or(""));
    }
  }
  if (session.files->mentions_clock) {
    hash = hash_of(hash, std::chrono::floor<std::chrono::hours>(clock_now()).time_since_epoch().count());
  }
  return fmt::format("{:016x}\n", hash);
}

void refuse_if_too_old(std::string_view version) {
  if (version.empty() || dbt::DbtVersion(version).is_at_least(1, 7)) return;
  throw Error(
      fmt::format("this is dbt {}, and ods state build needs dbt 1.7 or later. Upgrade dbt, or use ods state "
                  "plan and ods state record",
                  version));
}

/// Before 1.5, `dbt parse` wrote no manifest to read the version from.
std::string_view version_in(std::string_view output) {
  constexpr std::string_view kGreeting = "Running with dbt=";
  const std::size_t at = output.find(kGreeting);
  output.remove_prefix(at == std::string_view::npos ? output.size() : at + kGreeting.size());
  return take_while(output, std::not_fn(is_space));
}

/// dbt 1.x gives a warning only when it parses the file anew, so the build will not repeat it.
void pass_on_warnings(const Session& session, std::string_view output) {
  bool is_warning = false;
  for (const std::string_view printed : split(output, '\n')) {
    std::string line(printed);
    for (auto colour = line.find('\x1b'); colour != std::string::npos; colour = line.find('\x1b')) {
      line.erase(colour, std::min(line.find('m', colour), line.size() - 1) - colour + 1);
    }
    // A message starts with the time, and may go on for more lines.
    const bool starts_message = line.size() > 10 && line[2] == ':' && line[5] == ':';
    if (starts_message) is_warning = line.contains("[WARNING]");
    if (is_warning && !trim(line).empty()) {
      session.say(LogLevel::Progress, "dbt: " + line.substr(starts_message ? 10 : 0));
    }
  }
}

std::string read_note(const fs::path& note) {
  return io::exists(note) ? std::string(io::read_text_file(note, 1).text()) : "";
}

}  // namespace

Parser::Parser(const Session& session, Needs needs)
    : session_(session),
      needs_(std::move(needs)),
      manifest_(session.work_dir / "parsed" / "manifest.json"),
      note_(session.work_dir / "parsed" / "inputs.txt"),
      seen_by_ods_(describe_inputs(session)) {}

std::optional<dbt::Manifest> Parser::last_manifest() const {
  try {
    if (!seen_by_ods_.empty() && read_note(note_).starts_with(seen_by_ods_)) return read();
  } catch (const Error& error) {
    session_.say(LogLevel::Detail, error.what());
  }
  return std::nullopt;
}

std::string Parser::note_of(const gate::Target& target, std::optional<Hash> builtin_macros) const {
  Hash hash = hash_of(target.dbt_version, target.cli_vars, builtin_macros.value_or(0));
  for (const auto& [name, value] : target.fields) hash = hash_of(hash, name, value);
  for (const auto& [name, value] : target.settings) {
    if (name.contains("WARN_ERROR") || name.ends_with("TARGET_PATH")) {
      hash = hash_of(hash, name, value);
    }
  }
  for (const std::string& name : variables()) {
    if (const Hash* value = gate::find_in(target.variables, name)) hash = hash_of(hash, name, *value);
  }
  return fmt::format("{}{:016x}\n", seen_by_ods_, hash);
}

bool Parser::confirms(const gate::Target& target, std::optional<Hash> builtin_macros) const {
  return read_note(note_) == note_of(target, builtin_macros);
}

dbt::Manifest Parser::parse() const {
  session_.say(LogLevel::Progress, "parsing the project");
  const fs::path written = session_.target_dir / "manifest.json";
  forget();
  fs::remove(written);
  DbtExit exit = session_.prepare(session_.commands.parse());
  refuse_if_too_old(version_in(exit.output));
  if (exit.status != 0) {
    throw DbtFailure("dbt could not parse the project, so there is nothing to plan", std::move(exit));
  }
  if (!io::exists(written)) {
    throw Error(
        fmt::format("dbt wrote no {}. If its target-path is elsewhere, give it too: -- --target-path DIR",
                    written.string()));
  }
  const auto level = to_lower(session_.settings.value("log-level").value_or("info"));
  if (!session_.settings.is_on("quiet") && level != "error" && level != "none") {
    pass_on_warnings(session_, exit.output);
  }
  fs::create_directories(manifest_.parent_path());
  fs::copy_file(written, manifest_, fs::copy_options::overwrite_existing);
  dbt::Manifest manifest = read();
  refuse_if_too_old(manifest.project.artifact.dbt_version);
  return manifest;
}

dbt::Manifest Parser::read() const {
  dbt::Manifest manifest = read_manifest(session_.manifest_at(manifest_), session_.request.options, needs_);
  manifest.project.artifact.path = session_.target_dir / "manifest.json";
  return manifest;
}

void Parser::keep(const gate::Target& target, std::optional<Hash> builtin_macros) const {
  if (!seen_by_ods_.empty()) io::replace_file(note_, note_of(target, builtin_macros));
}

void Parser::forget() const { fs::remove(note_); }

void Parser::publish() const {
  fs::copy_file(manifest_, session_.target_dir / "manifest.json", fs::copy_options::overwrite_existing);
}

gate::Names Parser::variables() const {
  return seen_by_ods_.empty() ? gate::Names() : session_.files->variables;
}

}  // namespace ods::pipeline
