#include "io/address.hpp"

#include <fmt/format.h>

#include <array>
#include <map>
#include <mutex>

#include "core/text.hpp"
#include "ods/error.hpp"

namespace ods::io {
namespace {

constexpr auto kNone = std::string_view::npos;
constexpr std::string_view kAfterScheme = "://";
constexpr std::array kSchemes{"s3", "gs", "gcs", "abfs", "abfss"};

bool is_scheme_char(char c) { return is_letter(c) || is_digit(c) || c == '+' || c == '-'; }

/// What follows the scheme, as `credentials@authority/key?options`.
struct Parts {
  explicit Parts(std::string_view rest) {
    options = rest.substr(std::min(rest.find('?'), rest.size()));
    rest.remove_suffix(options.size());
    // A secret may hold slashes. Without a colon it is none: Azure writes `container@account`.
    const std::size_t at = rest.rfind('@');
    if (at != kNone && rest.find(':') < std::min(rest.find('/'), at)) credentials = rest.substr(0, at + 1);
    rest.remove_prefix(credentials.size());
    authority = take_while(rest, [](char c) { return c != '/'; });
    key = rest.substr(0, rest.find_last_not_of('/') + 1);
  }

  std::string_view credentials;
  std::string_view authority;
  std::string_view key;  ///< With its leading slash.
  std::string_view options;
};

/// The full URI of each bucket that was given with credentials or options.
struct KnownBuckets {
  std::mutex mutex;
  std::map<std::string, std::string> uris;
};

KnownBuckets& known_buckets() {
  static KnownBuckets known;
  return known;
}

std::string escape_slashes(std::string_view text) {
  std::string escaped;
  for (const char c : text) escaped += c == '/' ? "%2F" : std::string(1, c);
  return escaped;
}

}  // namespace

bool is_address(const std::filesystem::path& path) {
  std::string_view text = path.native();
  const std::string_view scheme = take_while(text, is_scheme_char);
  return (!scheme.empty() && text.starts_with(kAfterScheme)) ||
         (text.starts_with(":/") && is_one_of(scheme, kSchemes));
}

std::filesystem::path use_address(const std::filesystem::path& path) {
  if (!is_address(path)) return path;
  std::string_view text = path.native();
  const std::string scheme = to_lower(take_while(text, is_scheme_char));
  if (!text.starts_with(kAfterScheme)) {
    throw Error(fmt::format("an address needs two slashes after {}:", scheme));
  }
  const Parts parts(text.substr(kAfterScheme.size()));
  if (!is_one_of(scheme, kSchemes)) {
    throw Error(fmt::format(
        "ods cannot use the scheme {}:// of {}. Give a path, or an s3://, gs:// or abfs:// address", scheme,
        without_credentials(path.native())));
  }
  if (parts.authority.empty()) {
    throw Error(fmt::format("{} names no bucket", without_credentials(path.native())));
  }
  const std::string bucket = fmt::format("{}://{}", scheme, parts.authority);
  if (!parts.credentials.empty() || !parts.options.empty()) {
    const std::scoped_lock lock(known_buckets().mutex);
    known_buckets().uris[bucket] = fmt::format("{}://{}{}/{}", scheme, escape_slashes(parts.credentials),
                                               parts.authority, parts.options);
  }
  return bucket + std::string(parts.key);
}

std::string without_credentials(std::string_view address) {
  const std::size_t at = address.find(kAfterScheme);
  if (at == kNone) return std::string(address);
  const std::string_view rest = address.substr(at + kAfterScheme.size());
  const Parts parts(rest);
  return fmt::format("{}://{}", address.substr(0, at),
                     rest.substr(0, rest.size() - parts.options.size()).substr(parts.credentials.size()));
}

std::string hide_credentials(std::string_view text, std::span<const std::string_view> known) {
  std::string message(text);
  for (const std::string_view address : known) {
    const std::size_t at = address.contains(kAfterScheme) ? message.find(address) : kNone;
    if (at != kNone) message.replace(at, address.size(), without_credentials(address));
  }
  text = message;
  std::string shown;
  for (auto at = text.find(kAfterScheme); at != kNone; at = text.find(kAfterScheme)) {
    shown += text.substr(0, at);
    text.remove_prefix(at);
    shown +=
        without_credentials(take_while(text, [](char c) { return !is_space(c) && c != '\'' && c != '"'; }));
  }
  return shown.append(text);
}

Location location_of(const std::filesystem::path& address) {
  const std::string& text = address.native();
  const std::size_t slash =
      std::min(text.find('/', text.find(kAfterScheme) + kAfterScheme.size()), text.size());
  const std::string bucket = text.substr(0, slash);
  const std::scoped_lock lock(known_buckets().mutex);
  const auto known = known_buckets().uris.find(bucket);
  return {.bucket = known != known_buckets().uris.end() ? known->second : bucket + '/',
          .key = text.substr(std::min(slash + 1, text.size()))};
}

}  // namespace ods::io
