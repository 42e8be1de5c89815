// Times the library without a process around it: prints the median milliseconds of reading one artifact.

#include <algorithm>
#include <chrono>
#include <iostream>
#include <vector>

#include "ods/read.hpp"

int main(int count, char** arguments) try {
  if (count != 2) return 2;
  const ods::ArtifactLocation location = ods::locate_artifact(arguments[1]);
  std::vector<std::chrono::duration<double, std::milli>> times(9);
  for (auto& time : times) {
    const auto start = std::chrono::steady_clock::now();
    if (ods::read_project(location).nodes.empty()) return 2;
    time = std::chrono::steady_clock::now() - start;
  }
  std::ranges::sort(times);
  std::cout << times[times.size() / 2].count() << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
