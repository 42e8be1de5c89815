#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "ods/history.hpp"

namespace ods::history {

/// What a node's decision says about runs under other tolerances.
enum class Trigger : std::uint8_t {
  Parents,     ///< Nothing but new data above it, or a table's daily build on weak evidence.
  Own,         ///< New data that no parent accounts for, such as the clock. A tolerance holds it back.
  Forced,      ///< No tolerance would have held it back.
  WithParent,  ///< A view that had to be built because its parent was.
};

/// Stands for the name of the cause in a `Why::message`, so that many nodes can share one.
inline constexpr char kCause = '\x01';

struct Why {
  std::string reason;
  std::string message;

  bool operator==(const Why&) const = default;
};

/// A source, or a node that is built and is no test. Each test counts with its last parent.
struct NodeEntry {
  Fate fate = Fate::NotSelected;  ///< In a shadow run, `Reused` is what could have been.
  Trigger trigger = Trigger::Parents;
  bool is_never_held = false;
  bool is_on_weak_evidence = false;  ///< Only of a table.
  std::uint32_t why = 0;             ///< A position in `Entry::whys`.
  std::uint32_t cause = 0;           ///< One more than a position in `Entry::ids`; 0 for none.
  std::uint32_t took_ms = 0;         ///< If it was reused, about what its last build took.
  std::uint32_t ended_after = 0;     ///< Seconds from the start of the run.
  std::uint32_t tests_ms = 0;
  std::uint32_t reused_tests_ms = 0;
  std::uint32_t version = 0;  ///< Of a source that the run read; 0 if it did not, `kUnmeasured` if unknown.

  bool operator==(const NodeEntry&) const = default;
};

inline constexpr std::uint32_t kUnmeasured = 1;

/// Runs of an unchanged project share one list.
using Ids = std::shared_ptr<const std::vector<std::string>>;

/// All that is kept of one run.
struct Entry {
  RunSummary summary;
  std::string project{};
  Ids ids{};  ///< Ascending.
  std::vector<NodeEntry> nodes{};
  std::vector<Why> whys{};

  [[nodiscard]] NodeEvent event_of(const NodeEntry& node) const;
};

/// Tells from one run to the next which sources have new data.
class SourceWatch {
 public:
  /// Positions in `entry.ids`. Entries must come oldest first.
  [[nodiscard]] std::vector<std::size_t> new_data(const Entry& entry);

 private:
  std::map<std::string, std::map<std::string, std::uint32_t>> versions_;  ///< By environment, then source.
};

}  // namespace ods::history
