#include "dbt/run/statement_log.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/text.hpp"
#include "io/file.hpp"
#include "io/json_value.hpp"

namespace ods::dbt {
namespace {

namespace fs = std::filesystem;

void for_each_line(const fs::path& path, const std::function<void(std::string_view)>& visit) {
  const io::File file = io::File::open(path);
  io::Buffer text;
  for (bool more = true; more;) {
    more = file.read(text, std::size_t{1} << 20U);
    const std::string_view all = text.text();
    const std::size_t end = more ? all.rfind('\n') + 1 : all.size();
    for (const std::string_view line : split(all.substr(0, end), '\n')) {
      if (!line.empty()) visit(line);
    }
    text.assign(std::string(all.substr(end)));
  }
}

/// Parses one line after another. One that is not JSON, as when dbt was killed while writing it, is missing.
class Events {
 public:
  json::Value parse(std::string_view line) {
    text_.assign(line);
    try {
      return document_.parse(text_);
    } catch (const json::SyntaxError&) {
      return {};
    }
  }

 private:
  io::Buffer text_;
  json::Document document_;
};

Statements read_json_log(const fs::path& log, std::string_view invocation_id) {
  Statements statements;
  Events events;
  for_each_line(log, [&](std::string_view line) {
    if (!line.contains("\"SQLQuery\"")) return;
    const auto [info, data] = events.parse(line).pick("info", "data");
    if (info["name"].string() != "SQLQuery" || info["invocation_id"].string() != invocation_id) return;
    statements[std::string(data["node_info"]["unique_id"].string())].emplace_back(data["sql"].string());
  });
  return statements;
}

/// Each statement follows a block of `-- key: value` lines.
Statements read_query_log(const fs::path& log) {
  constexpr std::string_view kNode = "-- node_id: ";
  Statements statements;
  std::string* statement = nullptr;
  for_each_line(log, [&](std::string_view line) {
    if (line.starts_with("-- created_at: ")) {
      statement = nullptr;
    } else if (statement != nullptr) {
      statement->append(line) += '\n';
    } else if (line.starts_with(kNode)) {
      statement = &statements[std::string(trim(line.substr(kNode.size())))].emplace_back();
    }
  });
  return statements;
}

constexpr std::size_t kUsualLogBytes = std::size_t{10} << 20U;

/// Keeps five older files, under the names that dbt gives them. A limit of 0 is none.
class RotatingLog {
 public:
  RotatingLog(fs::path path, std::size_t most_bytes) : path_(std::move(path)), most_bytes_(most_bytes) {
    fs::create_directories(path_.parent_path());
    open();
  }

  void append(std::string_view text) {
    if (most_bytes_ > 0 && bytes_ > 0 && bytes_ + text.size() >= most_bytes_) {
      const auto older = [&](int age) {
        return age == 0 ? path_ : fs::path(fmt::format("{}.{}", path_.string(), age));
      };
      for (int age = 4; age >= 0; --age) {
        if (io::exists(older(age))) fs::rename(older(age), older(age + 1));
      }
      open();
    }
    io::write_all(file_->descriptor(), text, file_->name());
    bytes_ += text.size();
  }

 private:
  void open() {
    file_.emplace(io::File::open(path_, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC));
    bytes_ = fs::file_size(path_);
  }

  fs::path path_;
  std::size_t most_bytes_;
  std::optional<io::File> file_;
  std::size_t bytes_ = 0;
};

std::ptrdiff_t rank_of(std::string_view level) {
  constexpr std::array<std::string_view, 5> kRising{"debug", "info", "warn", "error", "none"};
  return std::ranges::find(kRising, level) - kRising.begin();
}

}  // namespace

Statements read_statements(const fs::path& log, std::string_view invocation_id) {
  Statements statements = log.extension() == ".sql" ? read_query_log(log) : read_json_log(log, invocation_id);
  if (statements.empty()) {
    throw Error(
        fmt::format("{} shows no statement of this run. dbt 1.x needs --log-format-file json and "
                    "--log-level-file debug",
                    log.string()));
  }
  return statements;
}

fs::path log_folder(const Settings& settings, const ProjectYaml& yaml, const fs::path& project_dir) {
  if (const auto given = settings.value("log-path")) return *given;
  return project_dir / (yaml.log_path.empty() || yaml.log_path.contains('{') ? "logs" : yaml.log_path);
}

void append_to_users_log(const fs::path& log, const fs::path& folder, const Settings& settings) {
  const auto for_file = [&](const std::string& name) {
    return to_lower(settings.value(name + "-file").value_or(settings.value(name).value_or("debug")));
  };
  const std::string level = for_file("log-level");
  const std::string format = for_file("log-format");
  if (level == "none") return;
  const auto least = settings.is_on("debug") ? 0 : rank_of(level);
  const auto most_bytes = settings.value("log-file-max-bytes");
  RotatingLog out(folder / "dbt.log",
                  most_bytes ? static_cast<std::size_t>(leading_number(*most_bytes)) : kUsualLogBytes);

  Events events;
  for_each_line(log, [&](std::string_view line) {
    const auto [its_level, time, thread, message, name, invocation] =
        events.parse(line)["info"].pick("level", "ts", "thread", "msg", "name", "invocation_id");
    if (rank_of(its_level.string()) < least || time.string().size() < 26) return;
    const std::string_view clock = time.string().substr(11, 15);
    std::string text = fmt::format("{}\n", line);
    if (format == "text") {
      text = fmt::format("{}  {}\n", clock.substr(0, 8), message.string());
    } else if (format != "json") {
      text = name.string() == "MainReportVersion"
                 ? fmt::format("\n\n{0:=<30} {1} | {2} {0:=<30}\n", "", clock, invocation.string())
                 : "";
      text += fmt::format("{} [{:<5}] [{:<10}]: {}\n", clock, its_level.string(),
                          thread.string().substr(0, 10), message.string());
    }
    out.append(text);
  });
}

}  // namespace ods::dbt
