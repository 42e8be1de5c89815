#include "store/evidence_file.hpp"

#include <fmt/format.h>

#include "io/durable_file.hpp"
#include "store/stored_json.hpp"

namespace ods::store {
namespace {

namespace fs = std::filesystem;

constexpr int kEvidenceVersion = 1;
constexpr std::size_t kMostMegabytes = 256;

fs::path evidence_path(const fs::path& target_dir) { return working_folder(target_dir) / "evidence.json"; }

SavedEvidence read_saved(json::Value stored) {
  if (stored["schema_version"].number() != kEvidenceVersion) throw Error("it is not version 1");
  SavedEvidence saved;
  saved.build_invocation = stored["build_invocation"].string();
  gate::Survey& survey = saved.evidence.survey.emplace();
  survey.environment = stored["environment"].string();
  survey.warehouse = read_hash(stored["warehouse"], "warehouse");
  survey.taken_at = read_instant(stored["taken_at"], "taken_at");
  survey.is_complete = stored["complete"].is_true() && stored["missing"].is_array();
  for (const json::Value id : stored["missing"].elements()) survey.missing.emplace(id.string());
  for (const auto [id, source] : require_object(stored["sources"], "sources").members()) {
    saved.evidence.sources[std::string(id)] = {read_hash(source["data"], "data"),
                                               read_optional_instant(source["newest_row"], "newest_row"),
                                               survey.taken_at, survey.taken_at};
  }
  return saved;
}

}  // namespace

fs::path working_folder(const fs::path& target_dir) { return target_dir / "ods"; }

fs::path compiled_manifest_copy(const fs::path& target_dir) {
  return working_folder(target_dir) / "compiled_manifest.json";
}

void save_evidence(const fs::path& target_dir, const SavedEvidence& saved) {
  const gate::Survey& survey = *saved.evidence.survey;
  json::Writer out;
  out.begin_object().member("schema_version", kEvidenceVersion).member("environment", survey.environment);
  write_hash(out.key("warehouse"), survey.warehouse);
  out.member("taken_at", survey.taken_at)
      .member("complete", survey.is_complete)
      .member_or_null("build_invocation", saved.build_invocation);
  out.array("missing", survey.missing).key("sources").begin_object();
  for (const auto& [id, measured] : saved.evidence.sources) {
    write_hash(out.key(id).begin_object().key("data"), measured.data);
    out.member("newest_row", measured.newest_row).end_object();
  }
  io::replace_file(evidence_path(target_dir), std::move(out.end_object().end_object()).take());
}

std::optional<SavedEvidence> load_evidence(const fs::path& target_dir) {
  const fs::path path = evidence_path(target_dir);
  if (!io::exists(path)) return std::nullopt;
  io::Buffer text = io::read_text_file(path, kMostMegabytes);
  try {
    json::Document document;
    return read_saved(document.parse(text));
  } catch (const Error& error) {
    throw Error(fmt::format("{} is not readable: {}. Delete it, or run ods state build again", path.string(),
                            error.what()));
  }
}

}  // namespace ods::store
