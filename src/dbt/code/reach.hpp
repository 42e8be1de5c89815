#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "core/components.hpp"
#include "dbt/code/mentions.hpp"
#include "dbt/code/project_yaml.hpp"
#include "dbt/read/manifest_reader.hpp"

namespace ods::dbt {

/// A macro of the project or of a package, or a value of Jinja's context.
struct Part {
  std::string name;  ///< As a reason gives it.
  bool is_macro = false;
  bool is_of_package = false;
  Hash hash = 0;                       ///< Of a macro or var. Other values have none until there is a survey.
  const gate::Names* texts = nullptr;  ///< Of a var.
  std::vector<std::string_view> jinja;  ///< A macro's text, or a var's values.
};

/// All that one macro or value can lead to.
struct Closure {
  gate::Ingredients parts;    ///< Positions in `Reaches::parts`. dbt's own macros are left out.
  gate::Ingredients sources;  ///< The parts that are calls of `source`.
  bool has_macro = false;
  Effects effects;

  void add(const Closure& more);
};

/// All that a text can lead to.
struct Reach {
  std::vector<const Closure*> closures;
  Effects effects;

  void add(const Reach& more);
  bool operator==(const Reach&) const = default;
};

/// What the project's YAML says of where names lead.
struct NameSettings {
  const Vars* vars = nullptr;      ///< Null if they could not all be read.
  bool has_dispatch_order = true;  ///< Then any package may stand in for a macro that dbt dispatches to.
};

/// Follows names from templates through macros and vars. A name stands for every macro that dbt could choose.
/// `package` is that of the node being built. Each result lasts as long as this does.
class Reaches {
 public:
  Reaches(const Manifest& manifest, NameSettings settings);

  const Reach& of_text(std::string_view jinja, std::string_view package);

  enum class Found : std::uint8_t { AsABareName, InAnyPackage };

  /// For a macro that dbt runs to build a node. What dbt's own macros do there follows from the node's
  /// config, so only what the project adds counts.
  const Reach& of_machinery(const std::string& macro, Found where, std::string_view package);

  /// Every macro and var, without their effects.
  const Reach& of_everything();

  /// Adds to the parts the macros that nothing has led to.
  void list_all_macros();

  /// In the order in which they were reached.
  [[nodiscard]] const std::deque<Part>& parts() const { return parts_; }
  [[nodiscard]] std::span<const std::string> adapters() const { return adapters_; }

  /// Of all the macros that come with dbt and its adapter.
  [[nodiscard]] Hash builtin_hash() const { return builtin_hash_; }

 private:
  enum class Use : std::uint8_t { Template, Machinery };

  /// A value, a package's macro, or all of dbt's own macros of one name.
  struct Entry {
    std::string_view package{};  ///< Empty for a value, and for dbt's own.
    std::string_view name{};     ///< Of a macro.
    std::optional<std::uint32_t> part{};
    std::optional<std::string_view> own_jinja{};
    std::vector<std::string_view> builtin_jinja{};
    std::optional<Mentions> mentions{};
  };
  using Entries = std::vector<Entry*>;

  /// An entry as one kind of use, by the nodes of one package, finds it.
  struct Visit : Searched<Visit> {
    Entry* entry = nullptr;
    Closure closure;
  };

  void add_macro(const MacroText& macro, bool is_builtin);
  void list(Entry& entry);
  Entry& value(const std::string& name);
  const Mentions& mentions_of(Entry& entry);
  void add_macros(Entries& found, std::string_view name, Found where, std::string_view package,
                  std::string_view caller);
  Entries named_by(const Mentions& mentions, std::string_view package, const Entry* caller);
  Visit& visit_of(Entry& entry, Use use, std::string_view package);
  void enter(Visit& visit, Use use, std::string_view package);
  const Closure& closure_of(Entry& start, Use use, std::string_view package);
  void add_closures(Reach& reach, const Entries& starts, Use use, std::string_view package);

  NameSettings settings_;
  std::string_view root_;
  Vocabulary vocabulary_;
  std::vector<std::string> adapters_;  ///< The prefixes that dispatch tries.
  Hash builtin_hash_ = 0;
  std::deque<Part> parts_;
  gate::ByName<Entry> values_;
  gate::ByName<std::deque<Entry>> macros_;
  std::map<std::tuple<const Entry*, Use, std::string_view>, Visit> visits_;
  std::map<Hash, Reach> reaches_;
  Closure everything_;
};

/// Stands for the macros that come with dbt and its adapter, so that an upgrade of either shows.
[[nodiscard]] Hash hash_builtin_macros(const Manifest& manifest);

}  // namespace ods::dbt
