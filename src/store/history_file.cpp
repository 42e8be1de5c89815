#include "store/history_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/text.hpp"
#include "io/compression.hpp"
#include "ods/error.hpp"
#include "store/stored_json.hpp"

namespace ods::store {
namespace {

using history::Entry;
using history::NodeEntry;

constexpr std::size_t kMostBytes = std::size_t{64} << 20U;
constexpr std::size_t kMostLists = 8;
constexpr std::array kColumns{&NodeEntry::why,         &NodeEntry::cause,    &NodeEntry::took_ms,
                              &NodeEntry::ended_after, &NodeEntry::tests_ms, &NodeEntry::reused_tests_ms,
                              &NodeEntry::version};

void put_number(std::string& out, std::uint32_t number) {
  for (; number >= 0x80; number >>= 7U) out += static_cast<char>(number | 0x80U);
  out += static_cast<char>(number);
}

std::uint32_t take_number(std::string_view& bytes) {
  std::uint32_t number = 0;
  for (unsigned shift = 0; shift < 32 && !bytes.empty(); shift += 7) {
    const auto byte = static_cast<unsigned char>(bytes.front());
    bytes.remove_prefix(1);
    number |= (byte & 0x7FU) << shift;
    if (byte < 0x80) return number;
  }
  throw_malformed("nodes");
}

std::string format_nodes(const std::vector<NodeEntry>& nodes) {
  std::string out;
  for (const NodeEntry& node : nodes) {
    put_number(out, static_cast<unsigned>(node.fate) | static_cast<unsigned>(node.trigger) << 3U |
                        (node.is_never_held ? 32U : 0U) | (node.is_on_weak_evidence ? 64U : 0U));
  }
  for (const auto column : kColumns) {
    for (const NodeEntry& node : nodes) put_number(out, node.*column);
  }
  return out;
}

void parse_nodes(Entry& entry, std::string_view bytes) {
  if (entry.ids->size() > bytes.size()) throw_malformed("nodes");
  entry.nodes.resize(entry.ids->size());
  for (NodeEntry& node : entry.nodes) {
    const std::uint32_t flags = take_number(bytes);
    node.fate = static_cast<Fate>(flags & 7U);
    node.trigger = static_cast<history::Trigger>(flags >> 3U & 3U);
    node.is_never_held = (flags & 32U) != 0;
    node.is_on_weak_evidence = (flags & 64U) != 0;
  }
  for (const auto column : kColumns) {
    for (NodeEntry& node : entry.nodes) node.*column = take_number(bytes);
  }
  const auto is_sound = [&](const NodeEntry& node) {
    return node.fate <= Fate::NotRun && node.why < entry.whys.size() && node.cause <= entry.nodes.size();
  };
  if (!bytes.empty() || !std::ranges::all_of(entry.nodes, is_sound)) throw_malformed("nodes");
}

std::size_t read_count(json::Value value) {
  return static_cast<std::size_t>(std::clamp(value.number().value_or(0), 0.0, 1e12));
}

RunSummary read_summary(json::Value head) {
  const auto [started_at, environment, shadow, threads, built, reused, failed, blocked, took, overhead] =
      head.pick("started_at", "environment", "shadow", "threads", "built", "reused", "failed", "blocked",
                "took_ms", "overhead_ms");
  return {.started_at = read_instant(started_at, "started_at"),
          .environment = std::string(environment.string()),
          .is_shadow = shadow.is_true(),
          .threads = static_cast<int>(std::clamp<std::size_t>(read_count(threads), 1, 1024)),
          .built = read_count(built),
          .reused = read_count(reused),
          .failed = read_count(failed),
          .blocked = read_count(blocked),
          .took = Elapsed{read_count(took)},
          .overhead = Elapsed{read_count(overhead)}};
}

std::string_view take(std::string_view& bytes, std::size_t count) {
  const std::string_view taken = bytes.substr(0, count);
  bytes.remove_prefix(taken.size());
  return taken;
}

/// Texts, each ended by a zero byte.
std::vector<std::string> unpack_texts(std::string_view packed) {
  const std::string text = io::decompress(packed, kMostBytes);
  const std::vector<std::string_view> parts = split(text, '\0');
  return {parts.begin(), parts.end() - 1};
}

void put_text(std::string& out, std::string_view text) {
  out.append(text.substr(0, text.find('\0'))) += '\0';
}

}  // namespace

std::string format_entry(const Entry& entry) {
  std::string ids;
  for (const std::string& id : *entry.ids) put_text(ids, id);
  std::string whys;
  for (const history::Why& why : entry.whys) {
    put_text(whys, why.reason);
    put_text(whys, why.message);
  }
  ids = io::compress(ids);
  whys = io::compress(whys);

  const RunSummary& run = entry.summary;
  json::Writer out(0);
  out.begin_object().member("history_version", kHistoryVersion).member("project", entry.project);
  out.member("environment", run.environment)
      .member("started_at", run.started_at)
      .member("shadow", run.is_shadow);
  out.member("threads", run.threads).member("built", run.built).member("reused", run.reused);
  out.member("failed", run.failed).member("blocked", run.blocked);
  out.member("took_ms", run.took.count()).member("overhead_ms", run.overhead.count());
  out.member("ids_bytes", ids.size()).member("whys_bytes", whys.size()).end_object();
  const std::string bytes =
      std::move(out).take() + '\n' + ids + whys + io::compress(format_nodes(entry.nodes));
  return bytes + fmt::format("{:016x}", hash_text(bytes));
}

history::Ids EntryParser::ids_from(std::string_view packed) {
  const Hash hash = hash_text(packed);
  if (const auto known = lists_.find(hash); known != lists_.end()) return known->second;
  auto ids = std::make_shared<const std::vector<std::string>>(unpack_texts(packed));
  if (lists_.size() == kMostLists) lists_.clear();
  return lists_[hash] = std::move(ids);
}

Entry EntryParser::parse(std::string_view bytes) {
  constexpr std::size_t kChecksumBytes = 16;
  io::Buffer first_line;
  first_line.assign(bytes.substr(0, bytes.find('\n')));
  json::Document document;
  const json::Value head = document.parse(first_line);
  if (head["history_version"].number() > kHistoryVersion) throw Error("a newer ods wrote it");
  const std::string_view checked = take(bytes, bytes.size() - std::min(bytes.size(), kChecksumBytes));
  if (bytes != fmt::format("{:016x}", hash_text(checked))) throw Error("its checksum does not match");

  bytes = checked;
  take(bytes, first_line.size() + 1);
  Entry entry{.summary = read_summary(head), .project = std::string(head["project"].string())};
  entry.ids = ids_from(take(bytes, read_count(head["ids_bytes"])));
  std::vector<std::string> whys = unpack_texts(take(bytes, read_count(head["whys_bytes"])));
  for (std::size_t at = 0; at + 1 < whys.size(); at += 2) {
    entry.whys.push_back({std::move(whys[at]), std::move(whys[at + 1])});
  }
  parse_nodes(entry, io::decompress(bytes, kMostBytes));
  return entry;
}

}  // namespace ods::store
