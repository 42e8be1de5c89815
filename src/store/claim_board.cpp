#include "store/claim_board.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <random>

#include "core/instant.hpp"
#include "io/durable_file.hpp"
#include "io/folder.hpp"
#include "ods/error.hpp"
#include "store/stored_json.hpp"

namespace ods::store {
namespace {

constexpr Duration kRenewedEvery{2};
constexpr Duration kLongestRun = std::chrono::hours{12};
constexpr Duration kClaimsAreKeptFor = std::chrono::days{7};
constexpr std::string_view kStart = ".start";
constexpr std::string_view kEnd = ".end";

std::string_view id_of(std::string_view name) { return name.substr(0, name.find('.')); }

/// Less the starts of those that have ended.
std::vector<io::Listed> list_claims(const std::filesystem::path& folder) {
  std::vector<io::Listed> listed = io::list_files(folder);
  // `ID.end` sorts just before `ID.start`.
  const auto is_same_run = [](const io::Listed& a, const io::Listed& b) {
    return id_of(a.name) == id_of(b.name);
  };
  listed.erase(std::ranges::unique(listed, is_same_run).begin(), listed.end());
  return listed;
}

json::Writer begin_claim(const gate::Claim& claim) {
  json::Writer out(1);
  write_hash(out.begin_object().member("schema_version", 1), "warehouse", claim.warehouse);
  out.key("relations").begin_array();
  for (const CodeHash relation : claim.relations) write_any_hash(out, static_cast<Hash>(relation));
  out.end_array();
  return out;
}

/// One that cannot be read could be of anything.
OpenClaim parse_claim(const std::optional<std::string>& text) try {
  io::Buffer buffer;
  buffer.assign(text.value_or(""));
  json::Document document;
  const auto [version, warehouse, relations, id, earlier, renewed] =
      document.parse(buffer).pick("schema_version", "warehouse", "relations", "id", "earlier", "renewed");
  if (version.number() != 1 || !relations.is_array()) throw_malformed("relations");
  OpenClaim open{.id = std::string(id.string()), .is_renewed = renewed.is_true()};
  read_hash(open.claim.warehouse, warehouse, "warehouse");
  for (const json::Value relation : relations.elements()) {
    open.claim.relations.insert(CodeHash{read_any_hash(relation, "relations")});
  }
  const std::vector<std::string> names = read_texts(earlier, "earlier");
  open.earlier.emplace(names.begin(), names.end());
  return open;
} catch (const Error&) {
  return {.id = "", .claim = {.warehouse = {}, .relations = {}, .covers_everything = true}};
}

}  // namespace

std::optional<OpenClaim> read_open_claim(const std::filesystem::path& file) {
  OpenClaim open = parse_claim(io::read_if_there(file));
  return open.id.empty() ? std::nullopt : std::optional(std::move(open));
}

void write_open_claim(const std::filesystem::path& file, const OpenClaim& open) {
  json::Writer out = begin_claim(open.claim);
  io::replace_file(file,
                   std::move(out.member("id", open.id).array("earlier", *open.earlier).end_object()).take());
}

std::string ClaimBoard::new_id() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}", random(), random());
}

void ClaimBoard::post(const OpenClaim& open) const {
  json::Writer out = begin_claim(open.claim);
  io::replace_file(folder_ / (open.id + std::string(kStart)),
                   std::move(out.member("renewed", open.is_renewed).end_object()).take());
}

std::jthread ClaimBoard::renew(OpenClaim open) const {
  return std::jthread([board = *this, open = std::move(open)](const std::stop_token& stop) {
    std::mutex mutex;
    std::condition_variable_any sleeper;
    for (std::unique_lock lock(mutex);
         !sleeper.wait_for(lock, stop, kRenewedEvery, [&] { return stop.stop_requested(); });) {
      try {
        board.post(open);
      } catch (const std::exception&) {
        continue;  // The claim's end says the same, and a failure of that is reported.
      }
    }
  });
}

void ClaimBoard::wait_for_renewals() const {
  // Buckets give times to the second.
  constexpr Duration kLongestSilence = 2 * kRenewedEvery + Duration{1};
  Instant until = clock_now();
  for (const auto& [name, at] : list_claims(folder_)) {
    if (name.ends_with(kStart)) until = std::max(until, std::min(at, clock_now()) + kLongestSilence);
  }
  std::this_thread::sleep_until(until);
}

std::optional<std::string> ClaimBoard::close(const OpenClaim& open, const gate::Claim& built) {
  gate::Claim all = open.claim;
  if (!all.warehouse) all.warehouse = built.warehouse;
  all.relations.insert_range(built.relations);
  if (all.relations.empty() && !open.earlier) return std::nullopt;
  std::string name = open.id + std::string(kEnd);
  io::replace_file(folder_ / name, std::move(begin_claim(all).end_object()).take());
  return name;
}

std::vector<gate::Claim> ClaimBoard::catch_up(gate::Environment& environment, const OpenClaim* own) const {
  const Instant now = clock_now();
  const gate::Names& earlier = own != nullptr && own->earlier ? *own->earlier : environment.known_claims;
  gate::Names marks;
  std::vector<std::string> wanted;
  std::vector<std::string> wanted_marks;
  for (const auto& [name, at] : list_claims(folder_)) {
    // A claim that was renewed is news again.
    const bool is_start = name.ends_with(kStart);
    const std::string& mark =
        *marks.insert(is_start ? fmt::format("{}@{}", name, at.time_since_epoch().count()) : name).first;
    if (own != nullptr ? id_of(name) == own->id : environment.nodes.empty()) continue;
    const bool may_go_on = is_start && environment.claims_listed_at < at + kLongestRun;
    if (!may_go_on && earlier.contains(mark) && environment.known_claims.contains(mark)) continue;
    wanted.push_back(name);
    wanted_marks.push_back(mark);
  }

  std::vector<gate::Claim> overlapping;
  const auto texts = io::read_files(folder_, wanted);
  for (std::size_t at = 0; at < wanted.size(); ++at) {
    const OpenClaim other = parse_claim(texts[at]);
    // One that is no longer renewed has died, or has lost its way to the bucket. Where no seal would show
    // which, it still counts.
    const bool may_be_building = wanted[at].ends_with(kStart) && !other.is_renewed;
    const bool is_news = may_be_building || !environment.known_claims.contains(wanted_marks[at]);
    gate::give_way(environment, other.claim, is_news ? gate::Builds::All : gate::Builds::Unsealed);
    if (may_be_building || !earlier.contains(wanted_marks[at])) overlapping.push_back(other.claim);
  }
  if (environment.claims_listed_at && now - *environment.claims_listed_at > kClaimsAreKeptFor - kLongestRun) {
    gate::give_way(environment, {.warehouse = {}, .relations = {}, .covers_everything = true},
                   gate::Builds::Unsealed);
  }
  environment.known_claims = std::move(marks);
  environment.claims_listed_at = now;
  return overlapping;
}

void ClaimBoard::tidy() const {
  std::vector<std::string> old;
  for (const auto& [name, at] : io::list_files(folder_)) {
    if (clock_now() - at > kClaimsAreKeptFor) old.push_back(name);
  }
  io::remove_files(folder_, old);
}

}  // namespace ods::store
