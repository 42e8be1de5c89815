#include "io/json_sections.hpp"

#include <utility>

namespace ods::json {
namespace {

class SectionWalk {
 public:
  SectionWalk(Document& document, Position start, std::size_t section_depth, EntryVisitor& visitor)
      : document_(document), position_(std::move(start)), section_depth_(section_depth), visitor_(visitor) {}

  Position run() && {
    if (position_.place == Place::BeforeDocument) open_root();
    while (next_ != document_.end() && position_.place != Place::AfterDocument) {
      if (position_.place == Place::InRoot) {
        read_section();
      } else {
        read_entry();
      }
    }
    if (next_ != document_.end()) document_.throw_expected("the end", next_);
    if (position_.place != Place::AfterDocument && next_ > 0 && document_.first_char(next_ - 1) != ',') {
      document_.throw_expected("more", next_);
    }
    return std::move(position_);
  }

 private:
  bool accept(char punctuation) {
    if (document_.first_char(next_) != punctuation) return false;
    ++next_;
    return true;
  }

  std::string_view read_key() {
    if (!accept('"')) document_.throw_expected("a key", next_);
    if (!accept(':')) document_.throw_expected("':'", next_);
    return document_.string(next_ - 2);
  }

  Value read_value(std::size_t depth) {
    return {document_, std::exchange(next_, document_.check(next_, static_cast<int>(depth)))};
  }

  void open_root() {
    if (!accept('{')) document_.throw_expected("'{'", next_);
    position_.place = accept('}') ? Place::AfterDocument : Place::InRoot;
  }

  void read_section() {
    position_.section = read_key();
    if (accept('{')) {
      position_.place = Place::InObjectSection;
    } else if (accept('[')) {
      position_.place = Place::InArraySection;
    }
    visitor_.section(position_);
    if (position_.place == Place::InRoot) {
      visitor_.entry({position_.section, "", read_value(1)});
      close_section();
    } else if (accept(closing_bracket())) {
      close_section();
    }
  }

  void read_entry() {
    const bool has_key = position_.place == Place::InObjectSection;
    const std::string_view key = has_key ? read_key() : "";
    const std::size_t depth = position_.outer.size() + 1;
    if (has_key && depth < section_depth_ && accept('{')) {
      position_.outer.push_back(std::exchange(position_.section, key));
      visitor_.section(position_);
      if (document_.first_char(next_) != '}') return;
    } else {
      visitor_.entry({position_.section, key, read_value(depth + 1), position_.outer});
    }
    while (!accept(',')) {
      if (!accept(closing_bracket())) document_.throw_expected("',' or a closing bracket", next_);
      if (position_.outer.empty()) return close_section();
      position_.section = std::move(position_.outer.back());
      position_.outer.pop_back();
    }
  }

  [[nodiscard]] char closing_bracket() const { return position_.place == Place::InObjectSection ? '}' : ']'; }

  void close_section() {
    position_ = {Place::InRoot, ""};
    if (accept(',')) return;
    if (!accept('}')) document_.throw_expected("',' or '}'", next_);
    position_.place = Place::AfterDocument;
  }

  Document& document_;
  Position position_;
  std::size_t section_depth_;
  EntryVisitor& visitor_;
  Token next_ = 0;
};

}  // namespace

Position visit_entries(Document& document, io::Buffer& text, Position start, std::size_t section_depth,
                       EntryVisitor& visitor) {
  document.index(text);
  return SectionWalk(document, std::move(start), section_depth, visitor).run();
}

}  // namespace ods::json
