#include "dbt/run/project_files.hpp"

#include <array>
#include <functional>
#include <set>

#include "core/text.hpp"
#include "io/file.hpp"

namespace ods::dbt {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kBlock = std::size_t{1} << 18U;

void find_variables(ProjectFiles& files, std::string_view text) {
  constexpr std::string_view kCall = "env_var";
  for (std::size_t at = text.find(kCall); at != std::string_view::npos; at = text.find(kCall, at + 1)) {
    std::string_view rest = trim(text.substr(at + kCall.size()));
    if ((at > 0 && is_word_char(text[at - 1])) || !rest.starts_with('(')) continue;
    rest = trim(rest.substr(1));
    // Inside YAML or a Jinja string, the quotes may be escaped or doubled.
    const auto is_quote = [](char c) { return c == '\'' || c == '"' || c == '\\'; };
    const bool is_quoted = !take_while(rest, is_quote).empty();
    const std::string_view name = take_while(rest, std::not_fn(is_quote));
    take_while(rest, is_quote);
    if (is_quoted && (trim(rest).starts_with(',') || trim(rest).starts_with(')'))) {
      files.variables.emplace(name);
    } else {
      files.has_computed_variable = true;
    }
  }
}

class Scanner {
 public:
  void add_file(const fs::path& path, bool is_own) {
    const std::string extension = to_lower(path.extension().string());
    if (extension == ".csv") {
      files.contents += hash_of(path.string(), hash_file(path));
    } else if (is_one_of(extension, std::array{".sql", ".yml", ".yaml", ".md", ".py", ".js", ".jinja",
                                               ".jinja2", ".j2"}) ||
               path.filename() == ".dbtignore") {
      const io::File file = io::File::open(path);
      for (text_.resize(0); file.read(text_, kBlock);) {
      }
      const std::string_view text = text_.text();
      files.contents += hash_of(path.string(), text);
      if (extension == ".md" && !text.contains("{%")) return;
      find_variables(files, text);
      files.mentions_clock |=
          is_own && (text.contains("modules.datetime") || text.contains("run_started_at"));
    }
  }

  void add_folder(const fs::path& folder, bool is_own) {
    std::error_code absent;
    if (fs::is_regular_file(folder, absent)) return add_file(folder, is_own);
    for (fs::recursive_directory_iterator
             entry(folder, fs::directory_options::follow_directory_symlink, absent),
         end;
         entry != end; ++entry) {
      if (entry->is_regular_file(absent)) {
        add_file(entry->path(), is_own);
      } else if (entry->is_symlink(absent) &&
                 !linked_.insert(fs::weakly_canonical(entry->path(), absent)).second) {
        entry.disable_recursion_pending();
      }
    }
  }

  ProjectFiles files;

 private:
  io::Buffer text_;
  std::set<fs::path> linked_;
};

}  // namespace

std::optional<ProjectFiles> scan_project_files(const fs::path& project_dir, const ProjectYaml& yaml) {
  if (yaml.own_folders.empty()) return std::nullopt;
  Scanner scanner;
  for (const char* name : {"selectors.yml", "packages.yml", "dependencies.yml", "package-lock.yml",
                           "catalogs.yml", ".dbtignore"}) {
    scanner.add_folder(project_dir / name, true);
  }
  for (const fs::path& folder : yaml.own_folders) scanner.add_folder(folder, true);
  for (const fs::path& folder : yaml.package_folders) scanner.add_folder(folder, false);
  return std::move(scanner.files);
}

Hash hash_file(const fs::path& path) {
  const io::File file = io::File::open(path);
  io::Buffer block;
  Hash hash = 0;
  for (bool more = true; more;) {
    block.resize(0);
    more = file.read(block, kBlock);
    hash = hash_text(block.text(), hash);
  }
  return hash;
}

Hash hash_outer_spaces(const fs::path& seed) {
  const io::File file = io::File::open(seed);
  io::Buffer whole;
  while (file.read(whole, kBlock)) {
  }
  constexpr std::string_view kSpaces = " \t\r\n\xC2\xA0";
  const std::string_view text = whole.text().substr(0, whole.text().find_last_not_of("\r\n") + 1);
  const std::string_view start = text.substr(0, text.find_first_not_of(kSpaces));
  const std::string_view end = text.substr(text.find_last_not_of(kSpaces) + 1);
  return start.empty() && end.empty() ? 0 : hash_of(start, end);
}

}  // namespace ods::dbt
