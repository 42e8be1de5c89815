// bench-library CALL FOLDER: prints the median milliseconds of one call of the library, with no process
// around it. FOLDER has a manifest, and for all but `read_project` a state.json with a history.

#include <algorithm>
#include <chrono>
#include <functional>
#include <iostream>
#include <map>
#include <span>
#include <vector>

#include "ods/history.hpp"
#include "ods/read.hpp"

namespace {

/// Each gives the size of its answer.
std::map<std::string, std::function<std::size_t()>> calls_on(const std::filesystem::path& folder) {
  using namespace ods;
  const ArtifactLocation manifest = locate_artifact(folder);
  const GateOptions options{.environment = "prod", .state_file = folder / "state.json"};
  const HistoryRequest past{folder, options};
  const auto savings = [=] {
    ReadOptions reading;
    reading.needs.graph = reading.needs.identity = reading.needs.written = true;
    const Project project = read_project(manifest, reading);
    return find_savings(past, &project, {}).advice.size();
  };
  // Over a state in which every node is recorded, by an earlier run. The copy is a small part of the time.
  const auto record_again = [=] {
    const auto copy = folder / "recorded.json";
    std::filesystem::copy_file(folder / "earlier.json", copy,
                               std::filesystem::copy_options::overwrite_existing);
    return record({manifest, {.environment = "prod", .state_file = copy}}).recorded.built.size();
  };
  return {{"read_project", [=] { return read_project(manifest).nodes.size(); }},
          {"survey_for", [=] { return survey_for(manifest, options).size(); }},
          {"plan", [=] { return plan({manifest, options}).decisions.size(); }},
          {"record", record_again},
          {"list_environments", [=] { return list_environments(folder, options).size(); }},
          {"read_history", [=] { return read_history(past, {}, 30).runs.size(); }},
          {"find_savings", savings}};
}

}  // namespace

int main(int count, char** words) try {
  using namespace std::chrono;
  if (count != 3) throw ods::Error("usage: bench-library CALL FOLDER");
  const std::span arguments(words, 3);
  const auto call = calls_on(arguments[2]).at(arguments[1]);
  std::vector<duration<double, std::milli>> times;
  const auto deadline = steady_clock::now() + seconds{3};
  while (times.size() < 3 || (times.size() < 9 && steady_clock::now() < deadline)) {
    const auto start = steady_clock::now();
    if (call() == 0) throw ods::Error("the answer is empty");
    times.emplace_back(steady_clock::now() - start);
  }
  std::ranges::sort(times);
  std::cout << times[times.size() / 2].count() << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
