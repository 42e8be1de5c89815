#include "store/saved_survey.hpp"

#include <fmt/format.h>

#include "io/address.hpp"
#include "io/durable_file.hpp"
#include "store/stored_json.hpp"

namespace ods::store {
namespace {

namespace fs = std::filesystem;

constexpr int kVersion = 1;
constexpr std::size_t kMostMegabytes = 256;

fs::path path_of(const fs::path& target_dir) { return working_folder(target_dir) / "survey.json"; }

/// Without its credentials and options an address may lead elsewhere, so such a one becomes a path to
/// nothing.
std::string without_secret_address(const std::string& word) {
  const std::size_t value = word.find('=') < word.find(':') ? word.find('=') + 1 : 0;
  const bool is_secret = io::is_address(word.substr(value)) && io::without_credentials(word) != word;
  return is_secret ? word.substr(0, value) + "(withheld)" : word;
}

}  // namespace

fs::path working_folder(const fs::path& target_dir) { return target_dir / "ods"; }

void save_survey(const fs::path& target_dir, const SavedSurvey& saved) {
  json::Writer out;
  out.begin_object().member("schema_version", kVersion).member("environment", saved.environment);
  std::vector<std::string> flags;
  flags.reserve(saved.dbt_flags.size());
  for (const std::string& word : saved.dbt_flags) {
    flags.push_back(without_secret_address(word));
  }
  out.array("dbt_flags", flags).member("invocation", saved.invocation).array("answers", saved.answers);
  out.member("has_failures", saved.has_failures);
  io::replace_file(path_of(target_dir), std::move(out.end_object()).take());
}

void forget_survey(const fs::path& target_dir) { fs::remove(path_of(target_dir)); }

std::optional<SavedSurvey> load_survey(const fs::path& target_dir) {
  const fs::path path = path_of(target_dir);
  if (!io::exists(path)) return std::nullopt;
  io::Buffer text = io::read_text_file(path, kMostMegabytes);
  try {
    json::Document document;
    const json::Value stored = document.parse(text);
    if (stored["schema_version"].number() != kVersion) throw Error("another version of ods wrote it");
    return SavedSurvey{std::string(stored["environment"].string()),
                       read_texts(stored["dbt_flags"], "dbt_flags"),
                       std::string(stored["invocation"].string()), read_texts(stored["answers"], "answers"),
                       stored["has_failures"].is_true()};
  } catch (const Error& error) {
    throw Error(fmt::format("{} is not readable: {}. Delete it", path.string(), error.what()));
  }
}

}  // namespace ods::store
