#pragma once

#include <algorithm>
#include <vector>

namespace ods {

template <class Item>
void sort_without_repeats(std::vector<Item>& items) {
  std::ranges::sort(items);
  items.erase(std::ranges::unique(items).begin(), items.end());
}

}  // namespace ods
