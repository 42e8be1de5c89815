#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ods/decision.hpp"
#include "ods/error.hpp"
#include "ods/read.hpp"
#include "ods/select.hpp"

namespace ods {

enum class LogLevel : std::uint8_t { Detail, Progress, Warning };
using Log = std::function<void(LogLevel, std::string_view)>;

/// The value of an environment variable, if it is set and not empty.
using EnvironmentLookup = std::function<std::optional<std::string>(const std::string&)>;

/// The lookup for this process.
[[nodiscard]] std::optional<std::string> environment_variable(const std::string& name);

inline constexpr Duration kDefaultEvidenceAge = std::chrono::hours{1};

inline constexpr Duration kDefaultHistoryAge = std::chrono::days{90};

/// What planning, recording and building all take.
struct GateOptions {
  /// The dbt target's name. `build` asks dbt, and only checks this if it is given.
  std::string environment{};
  /// A path or a bucket's address. By default `ODS_STATE_FILE`, or else `.ods/state.json` in the project.
  std::optional<std::filesystem::path> state_file{};
  std::vector<std::string> select{};
  std::vector<std::string> exclude{};
  std::vector<std::string> dbt_flags{};  ///< Those of the `dbt build` that is being gated.
  std::optional<Defaults> defaults{};
  std::optional<Instant> now{};
  Log log{};
  EnvironmentLookup variables = environment_variable;
  Duration keep_history = kDefaultHistoryAge;  ///< 0 adds no run to it.
};

struct Plan {
  Project project;
  NodeSet selected;
  std::vector<std::optional<Decision>> decisions;  ///< One for each node; empty where there is none to make.
  std::string environment;
  Instant now;
  bool has_survey = false;  ///< If not, all of its evidence is weak.

  /// The selected nodes that it builds.
  [[nodiscard]] std::vector<NodeIndex> due() const;
};

struct PlanRequest {
  ArtifactLocation manifest;
  GateOptions options;
  /// What dbt printed for `survey_for`'s text. By default: the last build's survey, or `sources.json`.
  std::optional<std::filesystem::path> survey{};
  Duration max_evidence_age = kDefaultEvidenceAge;
  bool force = false;
  /// Starts a run: marks the due nodes as handed to dbt, and writes them here for
  /// `dbt build --select result:skipped --state`. Without it, planning changes nothing.
  std::optional<std::filesystem::path> selection_folder{};
  Needs needs{};  ///< More to keep of the project.
};

[[nodiscard]] Plan plan(const PlanRequest& request);

/// Jinja for `dbt compile --inline` that looks at the warehouse, and only reads.
[[nodiscard]] std::string survey_for(const ArtifactLocation& manifest, const GateOptions& options);

/// The nodes of a run, by what became of them. Each list is ascending.
struct Recorded {
  bool was_known = false;  ///< The run had been recorded before, and nothing changed.
  std::vector<NodeIndex> built{};
  std::vector<NodeIndex> failed{};
  std::vector<NodeIndex> blocked{};
  std::vector<NodeIndex> to_build_again{};
};

struct RecordRequest {
  ArtifactLocation manifest;  ///< With the run's `run_results.json` beside it.
  GateOptions options;
  std::optional<std::filesystem::path> survey{};  ///< Taken after the run, to seal what it built.
  std::optional<std::filesystem::path> log{};     ///< The run's JSON `dbt.log`, or v2's `query_log.sql`.
  Duration max_evidence_age = kDefaultEvidenceAge;
};

struct RecordReport {
  Project project;
  Recorded recorded;
};

/// Remembers what a finished dbt run built. Throws `Error`, changing nothing, for a run that does not fit.
RecordReport record(const RecordRequest& request);

/// One start of dbt.
struct DbtCall {
  std::vector<std::string> words;                                 ///< The program, then its arguments.
  std::map<std::string, std::optional<std::string>> variables{};  ///< To set, or to unset, for it alone.
  bool is_captured = true;  ///< If not, its output is for the user to see as it comes.
  bool cleans_up = false;   ///< It should run even if the build has been interrupted.
};

struct DbtExit {
  int status = 0;
  std::string output{};  ///< Standard output and standard error together, when captured.
};

/// Starts the program and waits for it.
[[nodiscard]] DbtExit run_process(const DbtCall& call);

/// dbt refused the project or its flags, before anything was built.
class DbtFailure : public Error {
 public:
  DbtFailure(const std::string& message, DbtExit exit) : Error(message), exit_(std::move(exit)) {}
  [[nodiscard]] const DbtExit& exit() const { return exit_; }

 private:
  DbtExit exit_;
};

struct BuildRequest {
  GateOptions options;
  std::string dbt = "dbt";
  bool force = false;
  bool dry_run = false;  ///< Stops after the plan, and changes neither the state nor the warehouse.
  std::function<DbtExit(const DbtCall&)> run_dbt = run_process;
  std::function<bool()> is_interrupted{};
  std::function<void(const Plan&)> on_plan{};  ///< Called before dbt builds anything.
  bool shadow = false;  ///< Builds everything selected, and checks what the plan would have reused.
};

/// What a shadow build found of the nodes that the plan would have reused. Each list is ascending.
struct ShadowFindings {
  std::vector<NodeIndex> confirmed{};  ///< Tables whose rows, stamps aside, came out the same.
  /// Their rows, a view's SQL or a test's verdict differed, or they failed.
  std::vector<NodeIndex> wrongly_kept{};
  std::vector<NodeIndex> held_back{};  ///< By a tolerance or quorum, their own or one above them.
  std::vector<NodeIndex> unchecked{};  ///< Unreadable, random, not built, or their inputs moved meanwhile.
  std::size_t reusable = 0;            ///< All but those held back or wrongly kept.
  std::chrono::milliseconds reusable_time{0};
  std::chrono::milliseconds held_back_time{0};
};

struct BuildReport {
  Plan plan;
  Recorded recorded{};
  std::size_t unfinished = 0;  ///< Due nodes of which dbt reported nothing.
  int dbt_status = 0;
  std::chrono::milliseconds avoided{0};    ///< What the reused nodes last took, shared among dbt's threads.
  std::chrono::milliseconds overhead{0};   ///< Everything but `dbt build`.
  std::optional<ShadowFindings> shadow{};  ///< With it, `plan` is what would have been done.
};

/// Looks at the warehouse, plans, has dbt build what is due, and records it. Throws `DbtFailure` if dbt
/// cannot parse or select, which is also how an interruption ends before the build.
BuildReport build(const BuildRequest& request);

}  // namespace ods
