// Prints each model's tolerance and where it came from: print-tolerances PATH

#include <exception>
#include <iostream>
#include <ods/read.hpp>

int main(int count, char** arguments) try {
  ods::ReadOptions options;
#ifdef PARQUET_READER
  options.parquet_reader = PARQUET_READER;
#endif
  const ods::Project project =
      ods::read_project(ods::locate_artifact(count > 1 ? arguments[1] : "."), options);
  for (const ods::Node& node : project.nodes) {
    if (!node.has_policy()) continue;
    std::cout << node.unique_id << ' ' << ods::format_duration(node.policy.lag_tolerance) << ' '
              << ods::to_string(node.policy.tolerance_origin) << '\n';
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
