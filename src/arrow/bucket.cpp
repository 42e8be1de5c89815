#include "arrow/bucket.hpp"

#include <arrow/buffer.h>
#include <arrow/io/interfaces.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace ods::arrow_helpers {
namespace {

using arrow::fs::FileInfo;
using arrow::fs::FileType;

constexpr std::int64_t kPartBytes = std::int64_t{8} << 20U;
constexpr std::int64_t kMostBytes = std::int64_t{1024} << 20U;
constexpr const char* kReplaced = "it was replaced while it was being read. Try again";

void check(const arrow::Status& status) {
  if (!status.ok()) throw std::runtime_error(status.message());
}

template <class Value>
Value checked(arrow::Result<Value> result) {
  check(result.status());
  return std::move(result).ValueUnsafe();
}

bool is_same_version(const FileInfo& before, const std::optional<FileInfo>& now) {
  return now && now->size() == before.size() && now->mtime() == before.mtime();
}

std::string library_for(const std::string& uri) {
  const char* cloud = uri.starts_with('g') ? "gcs" : "azure";
  if (uri.starts_with("s3")) cloud = "s3";
  return std::string("libarrow_") + cloud + ODS_ARROW_LIBRARY_SUFFIX;
}

}  // namespace

Bucket::Bucket(const std::string& uri) {
  // An Arrow that has the cloud built in has no such library, and needs none.
  const arrow::Status loaded = arrow::fs::LoadFileSystemFactories(library_for(uri).c_str());
  auto opened = arrow::fs::FileSystemFromUri(uri, &root_);
  if (!opened.ok() && !loaded.ok()) {
    check(opened.status().WithMessage(opened.status().message(), "; ", loaded.message()));
  }
  files_ = checked(std::move(opened));
  if (root_.ends_with('/')) root_.pop_back();
}

std::string Bucket::path_of(const std::string& key) const {
  return root_.empty() || key.empty() ? root_ + key : root_ + '/' + key;
}

// Arrow says "not found" for a missing bucket too. A role may use a bucket that it may not ask about.
void Bucket::require_bucket(const std::string& path) {
  if (is_there_) return;
  const std::string name = path.substr(0, path.find('/'));
  const auto info = files_->GetFileInfo(name);
  if (info.ok() && info->type() == FileType::NotFound) {
    throw std::runtime_error("the bucket " + name + " does not exist");
  }
  is_there_ = true;
}

std::optional<FileInfo> Bucket::stat(const std::string& key) {
  FileInfo info = checked(files_->GetFileInfo(path_of(key)));
  if (info.IsFile()) return info;
  require_bucket(info.path());
  return std::nullopt;
}

std::vector<FileInfo> Bucket::list(const std::string& folder) {
  arrow::fs::FileSelector selector;
  selector.base_dir = path_of(folder);
  selector.allow_not_found = true;
  std::vector<FileInfo> listed = checked(files_->GetFileInfo(selector));
  if (listed.empty()) require_bucket(selector.base_dir);
  std::erase_if(listed, [](const FileInfo& info) { return !info.IsFile(); });
  return listed;
}

std::shared_ptr<arrow::Buffer> Bucket::read(const std::string& key) {
  constexpr int kMostTries = 4;
  auto info = stat(key);
  for (int tries = 0; info && tries < kMostTries; ++tries) {
    if (info->size() > kMostBytes) throw std::runtime_error("it is larger than the limit of 1024 MB");
    auto bytes = checked(files_->OpenInputFile(*info))->ReadAt(0, info->size());
    // Another runner may have replaced it since its size was asked for.
    const auto before = std::exchange(info, stat(key));
    if (is_same_version(*before, info)) return checked(std::move(bytes));
  }
  if (info) throw std::runtime_error(kReplaced);
  return nullptr;
}

std::string Bucket::read_part(const std::string& key, std::int64_t offset) {
  const auto fetch = [this](std::int64_t from) {
    stream_->next_offset = from;
    stream_->next_part =
        std::async(std::launch::async, [file = stream_->file, from, size = stream_->info.size()] {
          return from < size ? checked(file->ReadAt(from, std::min(kPartBytes, size - from)))->ToString()
                             : "";
        });
  };
  if (!stream_ || stream_->info.path() != path_of(key) || stream_->next_offset != offset) {
    const auto info = stat(key);
    if (!info) throw std::runtime_error("there is no such object");
    stream_ = {.info = *info, .file = checked(files_->OpenInputFile(*info)), .next_part = {}};
    fetch(offset);
  }
  std::string part = stream_->next_part.get();
  // Parts of two versions of an object could well make one readable text.
  if (part.empty() && !is_same_version(stream_->info, stat(key))) throw std::runtime_error(kReplaced);
  fetch(offset + static_cast<std::int64_t>(part.size()));
  return part;
}

void Bucket::write(const std::string& key, std::string_view bytes) {
  const auto output = checked(files_->OpenOutputStream(path_of(key)));
  if (const arrow::Status written = output->Write(bytes); !written.ok()) {
    static_cast<void>(output->Abort());
    check(written);
  }
  check(output->Close());
}

void Bucket::remove(const std::string& key) {
  if (const arrow::Status removed = files_->DeleteFile(path_of(key)); !removed.ok() && stat(key)) {
    check(removed);
  }
}

}  // namespace ods::arrow_helpers
