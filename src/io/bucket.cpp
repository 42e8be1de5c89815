#include "io/bucket.hpp"

#include <fmt/format.h>
#include <sys/socket.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <mutex>

#include "io/address.hpp"
#include "io/helper.hpp"
#include "ods/error.hpp"

namespace ods::io::bucket {
namespace {

namespace fs = std::filesystem;
using frames::Frame;
using frames::Tag;
using Answer = std::vector<std::optional<std::string>>;

Duration patience() {
  const char* given = std::getenv("ODS_BUCKET_TIMEOUT");
  const auto parsed = given != nullptr ? parse_duration(given) : std::chrono::minutes{1};
  if (parsed <= Duration::zero()) throw Error("ODS_BUCKET_TIMEOUT is not a duration such as 30s or 2m");
  return *parsed;
}

class Connection {
 public:
  /// `action` and `address` say in an error what was being done.
  Answer ask(std::string_view action, const fs::path& address, std::span<const std::string_view> request) {
    const std::scoped_lock lock(mutex_);
    // In a session of its own, it outlasts an interrupt, after which the state is still saved.
    if (!helper_) {
      helper_.emplace(std::vector{find_helper("ods-bucket").string()},
                      Process::Options{.output = Process::Output::Conversation, .own_session = true});
    }
    // An upload has a second for each megabyte besides.
    const Duration limit = patience() + Duration{request.back().size() >> 20U};
    const timeval timeout{.tv_sec = limit.count(), .tv_usec = 0};
    ::setsockopt(socket(), SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout);
    const auto deadline = std::chrono::steady_clock::now() + limit - std::chrono::milliseconds{50};
    std::string cause;
    try {
      for (const std::string_view word : request) send(Tag::Text, word);
      send(Tag::End, "");
      return receive();
    } catch (const HelperFailure& failure) {
      cause = hide_credentials(failure.what(), request.subspan(1, 1));
    } catch (const Error&) {
      cause =
          std::chrono::steady_clock::now() < deadline
              ? "ods-bucket has stopped"
              : fmt::format("it timed out after {}. ODS_BUCKET_TIMEOUT sets that", format_duration(limit));
    }
    helper_.reset();
    throw Error(fmt::format("cannot {} {}: {}", action, address.string(), cause));
  }

 private:
  [[nodiscard]] int socket() const { return helper_->process().output().descriptor(); }

  void send(Tag tag, std::string_view text) {
    const Frame frame{tag, static_cast<std::uint32_t>(text.size())};
    for (std::string_view bytes :
         {std::string_view(reinterpret_cast<const char*>(&frame), sizeof frame), text}) {
      while (!bytes.empty()) {
        const ssize_t sent = ::send(socket(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR) throw HelperFailure("ods-bucket has stopped");
        bytes.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(sent, 0)));
      }
    }
  }

  Answer receive() {
    Answer answer;
    for (Frame frame = helper_->read_frame(); frame.tag != Tag::End; frame = helper_->read_frame()) {
      answer.push_back(frame.tag == Tag::Text ? std::optional<std::string>(helper_->take(frame.size))
                                              : std::nullopt);
    }
    return answer;
  }

  std::mutex mutex_;
  std::optional<Helper> helper_;
};

Answer ask(std::string_view action, const fs::path& address, std::string_view verb,
           std::span<const std::string_view> arguments) {
  static Connection connection;
  const std::string bucket = location_of(address).bucket;
  std::vector<std::string_view> request{verb, bucket};
  request.append_range(arguments);
  return connection.ask(action, address, request);
}

Answer ask_about(std::string_view action, const fs::path& address, std::string_view verb,
                 std::string_view more = "") {
  const std::string key = location_of(address).key;
  return ask(action, address, verb, std::array<std::string_view, 2>{key, more});
}

Answer ask_about_each(std::string_view verb, const fs::path& folder, std::span<const std::string> names) {
  if (names.empty()) return {};
  std::vector<std::string> keys;
  for (const std::string& name : names) keys.push_back(location_of(folder / name).key);
  return ask(verb, names.size() == 1 ? folder / names.front() : folder, verb,
             std::vector<std::string_view>(keys.begin(), keys.end()));
}

Instant to_instant(const std::optional<std::string>& microseconds) {
  return Instant{std::chrono::microseconds{std::stoll(microseconds.value())}};
}

}  // namespace

std::optional<Instant> modified_at(const fs::path& address) {
  const Answer answer = ask_about("look at", address, "stat");
  return answer.empty() ? std::nullopt : std::optional(to_instant(answer.front()));
}

std::vector<Listed> list(const fs::path& folder) {
  const Answer answer = ask_about("list", folder, "list");
  std::vector<Listed> listed;
  for (std::size_t at = 0; at + 1 < answer.size(); at += 2) {
    listed.push_back({answer[at].value(), to_instant(answer[at + 1])});
  }
  return listed;
}

std::function<std::size_t(std::span<char>)> open(const fs::path& address) {
  return [address, part = std::string(), taken = std::size_t{0},
          offset = std::size_t{0}](std::span<char> room) mutable {
    if (taken == part.size()) {
      part = std::move(ask_about("read", address, "part", std::to_string(offset)).at(0).value());
      offset += part.size();
      taken = 0;
    }
    const std::size_t count = part.copy(room.data(), room.size(), taken);
    taken += count;
    return count;
  };
}

std::vector<std::optional<std::string>> read(const fs::path& folder, std::span<const std::string> names) {
  return ask_about_each("read", folder, names);
}

void write(const fs::path& address, std::string_view bytes) { ask_about("write", address, "write", bytes); }

void remove(const fs::path& folder, std::span<const std::string> names) {
  ask_about_each("remove", folder, names);
}

}  // namespace ods::io::bucket
