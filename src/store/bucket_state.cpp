#include "store/bucket_state.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/text.hpp"
#include "io/durable_file.hpp"
#include "ods/error.hpp"
#include "store/state_json.hpp"

namespace ods::store {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kEnding = ".json";

std::string object_of(std::string_view environment) {
  return percent_encode(environment, [](char c) { return !is_word_char(c) && c != '-'; }).append(kEnding);
}

std::optional<std::string> environment_of(std::string_view object) {
  if (!object.ends_with(kEnding)) return std::nullopt;
  return percent_decode(object.substr(0, object.size() - kEnding.size()));
}

}  // namespace

BucketState::BucketState(fs::path path, Owner owner, fs::path local_folder)
    : path_(std::move(path)),
      objects_(path_.string() + ".environments"),
      local_folder_(std::move(local_folder)),
      owner_(std::move(owner)),
      claims_(path_.string() + ".claims") {
  if (std::ranges::count(path_.native(), '/') < 3) {
    throw Error(fmt::format("{0} names only a bucket. Give an object in it, such as {0}/ods/state.json",
                            path_.string()));
  }
}

gate::State BucketState::parse(const std::string& text, const fs::path& object) const {
  return owner_.read(io::File::of_text(text, object));
}

const gate::State& BucketState::moved_state() {
  if (!moved_) {
    const auto text = io::read_if_there(path_);
    moved_ = text ? parse(*text, path_) : gate::State();
  }
  return *moved_;
}

std::vector<std::string> BucketState::environments() { return maybe_unused_since(Instant::max()); }

std::vector<std::string> BucketState::maybe_unused_since(Instant then) {
  gate::Names names;
  for (const auto& [name, environment] : moved_state().environments) names.insert(name);
  for (const io::Listed& object : io::list_files(objects_)) {
    const auto name = environment_of(object.name);
    if (name && object.modified_at < then) names.insert(*name);
  }
  return {names.begin(), names.end()};
}

std::optional<gate::Environment> BucketState::environment_in(const std::string& object,
                                                             const std::optional<std::string>& text) {
  const gate::State& moved = moved_state();
  // Azure empties a blob when a write of it begins.
  const bool is_there = text && !(text->empty() && path_.native().starts_with("abfs"));
  const gate::State own = is_there ? parse(*text, objects_ / object) : gate::State();
  const gate::Environment* found =
      gate::find_in((is_there ? own : moved).environments, *environment_of(object));
  return found != nullptr ? std::optional(*found) : std::nullopt;
}

gate::State BucketState::peek(std::span<const std::string> environments, const OnUnreadable& on_unreadable) {
  std::vector<std::string> unread;
  for (const std::string& name : environments) {
    if (!known_.contains(name)) unread.push_back(object_of(name));
  }
  const auto texts = io::read_files(objects_, unread);
  for (std::size_t at = 0; at < unread.size(); ++at) {
    try {
      known_[*environment_of(unread[at])] = environment_in(unread[at], texts[at]);
    } catch (const UnreadableState& error) {
      if (!on_unreadable) throw;
      on_unreadable(error.what());
    }
  }
  gate::State state{owner_.name(), {}};
  for (const std::string& name : environments) {
    const auto* environment = gate::find_in(known_, name);
    if (environment != nullptr && *environment) state.environments[name] = **environment;
  }
  return state;
}

gate::State BucketState::load(const std::string& environment) {
  gate::State state = peek(std::span(&environment, 1), nullptr);
  claims_.catch_up(state.environments[environment]);
  return state;
}

void BucketState::start(const std::string& environment, Runner runner, const Start& change) {
  const fs::path note = local_file(environment, "claim");
  // A run that began in this folder and never reported is over, or this one could not have begun.
  if (const auto abandoned = read_open_claim(note)) claims_.close(*abandoned, {});
  fs::remove(note);

  gate::State state = load(environment);
  const gate::Claim claim = change(state);
  gate::Environment& started = state.environments[environment];
  started.open_claim.clear();
  if (!claim.relations.empty()) {
    const OpenClaim open{.id = ClaimBoard::new_id(),
                         .claim = claim,
                         .is_renewed = runner == Runner::ThisProcess,
                         .earlier = started.known_claims};
    // After the listing, so that a rival that outlives the wait has renewed what was listed.
    if (open.is_renewed) claims_.wait_for_renewals();
    write_open_claim(note, open);
    claims_.post(open);
    if (open.is_renewed) {
      renewing_ = claims_.renew(open);
    } else {
      started.open_claim = open.id;
    }
  }
  io::replace_file(objects_ / object_of(environment), format_state(state));
  known_[environment] = std::move(started);
}

void BucketState::finish(const std::string& environment, const gate::Claim& built, const Finish& change) {
  const fs::path note = local_file(environment, "claim");
  renewing_ = {};
  gate::State state = peek(std::span(&environment, 1), nullptr);
  gate::Environment& finished = state.environments[environment];
  const std::string planned = std::exchange(finished.open_claim, "");
  OpenClaim own;
  if (auto noted = read_open_claim(note)) {
    own = std::move(*noted);
  } else if (planned.empty()) {
    own.id = ClaimBoard::new_id();
  } else {
    own.id = planned;
    own.earlier = finished.known_claims;
  }
  std::optional<Error> failure;
  const auto attempt = [&](const auto& work) {
    try {
      work();
    } catch (const Error& error) {
      failure = failure.value_or(error);
    }
  };
  // The others must hear of what was built, even if it is not recorded.
  const auto close = [&] {
    if (const auto name = claims_.close(own, built)) finished.known_claims.insert(*name);
    fs::remove(note);
  };

  std::vector<gate::Claim> overlapping;
  attempt([&] { overlapping = claims_.catch_up(finished, &own); });
  bool is_changed = false;
  try {
    is_changed = change(state, overlapping);
  } catch (const Error&) {
    attempt(close);
    throw;
  }
  if (is_changed || own.earlier) attempt(close);
  if (!is_changed) return;

  const std::string text = format_state(state);
  const fs::path object = objects_ / object_of(environment);
  if (!failure) attempt([&] { io::replace_file(object, text); });
  known_[environment] = std::move(finished);
  if (!failure) return;
  const fs::path copy = local_folder_ / "unsaved" / object.filename();
  io::replace_file(copy, text);
  throw Error(
      fmt::format("the run ended, but its state could not be saved: {}. A copy is in {}. What it built stays "
                  "due, unless you upload that to {}",
                  failure->what(), copy.string(), object.string()));
}

void BucketState::remove(std::span<const std::string> environments) {
  gate::State moved = moved_state();
  std::vector<std::string> objects;
  for (const std::string& name : environments) {
    moved.environments.erase(name);
    known_[name].reset();
    objects.push_back(object_of(name));
  }
  if (moved != *moved_) io::replace_file(path_, format_state(*(moved_ = std::move(moved))));
  io::remove_files(objects_, objects);
}

fs::path BucketState::local_file(std::string_view environment, std::string_view ending) const {
  return local_folder_ / "running" / fmt::format("{:016x}.{}", hash_of(path_.native(), environment), ending);
}

fs::path BucketState::build_lock(std::string_view environment) const {
  return local_file(environment, "lock");
}

}  // namespace ods::store
