#include "io/json_stream.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <mutex>
#include <optional>
#include <utility>

#include "core/text.hpp"
#include "io/file_signature.hpp"
#include "io/json_splitter.hpp"
#include "io/platform.hpp"
#include "io/threads.hpp"

namespace ods::json {
namespace {

// A small file is read by one thread, in small windows: its time goes on touching new pages.
constexpr std::size_t kWindowsBeforeThreads = 16;
constexpr std::size_t kMostEarlyWindowBytes = std::size_t{48} << 10U;

struct Window {
  io::Buffer text;
  bool starts_at_guess = false;
  bool ends_at_guess = false;
  bool is_last = false;
};

/// Cuts the file into windows at guessed positions.
class WindowReader {
 public:
  WindowReader(const io::File& file, const StreamOptions& options)
      : file_(file), options_(options), more_(io::read_text_start(file, carried_)) {
    const std::string_view start = trim(carried_.text());
    if (start.empty() && !more_) throw BrokenFile("is empty");
    if (!start.empty() && start.front() != '{') throw BrokenFile("is not a JSON object");
    io::platform::widen_pipe(file.descriptor());
  }

  /// Returns false once the last window has been taken.
  bool next(Window& window) {
    if (finished_) return false;
    window.text.assign(carried_.text());
    const bool is_early = ++taken_ <= kWindowsBeforeThreads;
    more_ = more_ && file_.read(window.text, is_early ? std::min(options_.window_bytes, kMostEarlyWindowBytes)
                                                      : options_.window_bytes);
    window.is_last = finished_ = !more_;

    const std::string_view text = window.text.text();
    const auto cut = window.is_last ? text.size() : guess_cut(text);
    window.ends_at_guess = cut.has_value();
    window.starts_at_guess = std::exchange(at_guess_, window.ends_at_guess);
    carried_.assign(text.substr(cut.value_or(text.size())));
    window.text.resize(cut.value_or(text.size()));
    return true;
  }

 private:
  // No other thread can read meanwhile, so it skips from mark to mark with memchr, a block at a time.
  [[nodiscard]] std::optional<std::size_t> guess_cut(std::string_view text) const {
    constexpr std::size_t kBlock = 1024;
    std::optional<std::size_t> cut;
    for (std::string_view unseen = text; !cut && !unseen.empty();) {
      const std::size_t start = unseen.size() - std::min(unseen.size(), kBlock);
      for (auto at = unseen.find(options_.guess.mark, start); at != std::string_view::npos;
           at = unseen.find(options_.guess.mark, at + 1)) {
        if (const auto entry = entry_around(text, at)) cut = entry;
      }
      unseen = unseen.substr(0, start);
    }
    return cut;
  }

  [[nodiscard]] std::optional<std::size_t> entry_around(std::string_view text, std::size_t mark) const {
    const std::size_t earliest = mark - std::min(mark, EntryGuess::kFurthestMark);
    const std::size_t comma = text.substr(earliest, mark + 1 - earliest).rfind(',');
    if (comma == std::string_view::npos) return std::nullopt;
    std::string_view following = text.substr(earliest + comma + 1);
    take_while(following, is_space);
    return options_.guess.looks_like_entry(following) ? std::optional(earliest + comma + 1) : std::nullopt;
  }

  const io::File& file_;
  const StreamOptions& options_;
  io::Buffer carried_;
  bool more_;
  std::size_t taken_ = 0;
  bool finished_ = false;
  bool at_guess_ = true;
};

struct Worker {
  Worker(std::unique_ptr<Batch> its_batch, std::size_t depth)
      : batch(std::move(its_batch)), section_depth(depth) {}

  std::unique_ptr<Batch> batch;
  std::size_t section_depth;
  Document document;
  Window window;
  Position assumed;             ///< Where the window was taken to start.
  std::optional<Position> end;  ///< Where it then ends, if it can be read from there.

  Position visit(io::Buffer& text, const Position& start) {
    batch->clear();
    return visit_entries(document, text, start, section_depth, *batch);
  }

  /// A failure says only that a guess was wrong; if the file is at fault, the exact path will say how.
  std::optional<Position> try_window(const Position& start) {
    try {
      return visit(window.text, start);
    } catch (const Error&) {
      return std::nullopt;
    }
  }
};

/// Threads read windows in turn, visit them at the same time on a guess, and commit them in turn. A window
/// that starts at a proven position and parses to its last byte proves the position at its end.
class Stream {
 public:
  Stream(const io::File& file, const StreamOptions& options,
         const std::function<std::unique_ptr<Batch>()>& make_batch)
      : options_(options), make_batch_(make_batch), reader_(file, options) {}

  void run() {
    io::work_in_order({options_.threads, options_.pins_threads}, kWindowsBeforeThreads, [this] {
      const auto worker = std::make_shared<Worker>(make_batch_(), options_.section_depth);
      return io::Stages{.take = [this, worker] { return reader_.next(worker->window); },
                        .work = [this, worker] { visit_on_guess(*worker); },
                        .commit = [this, worker] { commit(*worker); }};
    });
  }

 private:
  void visit_on_guess(Worker& worker) {
    worker.assumed = {};
    worker.end.reset();
    if (!worker.window.starts_at_guess || !worker.window.ends_at_guess) return;
    worker.assumed = position();
    worker.end = worker.try_window(worker.assumed);
  }

  void commit(Worker& worker) {
    const Window& window = worker.window;
    std::optional<Position>& end = worker.end;
    try {
      if (unproven_.empty() && window.ends_at_guess) {
        if (worker.assumed != position_ || !window.starts_at_guess) end = worker.try_window(position_);
        if (end) accept(worker, std::move(*end), window.text.size());
      }
      if (!unproven_.empty() || !window.ends_at_guess || !end) commit_exactly(worker);
      if (window.is_last && position_.place != Place::AfterDocument) throw truncated(0);
    } catch (const SyntaxError& error) {
      throw BrokenFile(fmt::format("is not readable JSON: {} (near byte {})", error.what(),
                                   committed_bytes_ + error.offset()));
    }
  }

  void commit_exactly(Worker& worker) {
    if (unproven_.empty()) splitter_.emplace(position_, options_.section_depth, options_.most_entry_bytes);
    const std::string_view piece = worker.window.text.text();
    auto cut = splitter_->feed(piece);
    if (worker.window.is_last) cut = piece.size();

    unproven_.append(piece.substr(0, cut.value_or(piece.size())));
    if (!cut) return;
    accept(worker, worker.visit(unproven_, position_), unproven_.size());
    unproven_.assign(piece.substr(*cut));
  }

  void accept(Worker& worker, Position end, std::size_t bytes) {
    worker.batch->commit();
    committed_bytes_ += bytes;
    const std::scoped_lock lock(position_mutex_);
    position_ = std::move(end);
  }

  Position position() {
    const std::scoped_lock lock(position_mutex_);
    return position_;
  }

  const StreamOptions& options_;
  const std::function<std::unique_ptr<Batch>()>& make_batch_;
  WindowReader reader_;

  // Changed only by a commit.
  std::mutex position_mutex_;
  Position position_;
  std::size_t committed_bytes_ = 0;
  io::Buffer unproven_;
  std::optional<Splitter> splitter_;
};

}  // namespace

void stream_entries(const io::File& file, const StreamOptions& options,
                    const std::function<std::unique_ptr<Batch>()>& make_batch) {
  Stream(file, options, make_batch).run();
}

}  // namespace ods::json
