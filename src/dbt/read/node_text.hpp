#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/shared.hpp"
#include "gate/code.hpp"
#include "io/json_value.hpp"
#include "ods/project.hpp"

namespace ods::dbt {

/// What a reader keeps of the text that builds each node.
enum class Texts : std::uint8_t {
  Dropped,
  SqlHashed,  ///< All but compiled SQL, wherever its hash will do.
  Kept,
};

/// The template and settings of a node. Generic tests of one kind often have the same.
struct Recipe {
  std::string jinja;
  std::vector<std::string> hooks;          ///< With its `sql_header`.
  std::size_t pre_hooks = 0;               ///< How many of them come first.
  std::vector<std::string> late_settings;  ///< Jinja in its config, which a materialization may render.
  std::vector<std::string> arguments;      ///< More Jinja that it renders, such as a generic test's.
  std::vector<std::string> fragments;      ///< SQL in its config and its contract.
  std::vector<std::string> types;          ///< Those that its contract or its signature names.
  bool is_empty = false;                   ///< dbt passes over an empty file.
  gate::SchemaName schema;

  CodeHash config{};
  CodeHash extras{};
  /// What its readers' SQL follows: the `event_time` that batches filter on, and the version that `ref`
  /// gives. Zero if it has neither.
  CodeHash for_readers{};

  std::string strategy;  ///< Of an incremental model or a snapshot.
  std::vector<std::string> unique_key;
  std::string valid_to;  ///< The name that a snapshot gives `dbt_valid_to`, if another.
  /// In lower case, the text that names the columns by which dbt matches rows. Empty for all of them.
  std::optional<std::string> matched_on = "";
  bool has_own_merge = false;  ///< Its config says which rows are replaced, or with what.
  std::optional<gate::BatchSize> batch;
  std::optional<Duration> lifetime;
  std::optional<bool> stores_failures;
  std::optional<gate::HookTime> hook_time;

  bool operator==(const Recipe&) const = default;
};

/// What a manifest says of how a node is built. Hashes are the same for any key order or layout.
struct NodeText {
  Shared<Recipe> recipe;
  Shared<std::string> compiled;
  std::optional<CodeHash> compiled_hash;  ///< In place of `compiled`.
  std::string relation_name;              ///< As SQL spells it.
  Shared<std::string> own_alias;          ///< Unless it is the name in its id.
  CodeHash declared{};                    ///< All that Jinja's `model` shows of it, but its template.
  std::optional<CodeHash> content;  ///< A seed's file, a test's arguments or rows, a function's signature.

  /// What only seeds, sources or unit tests have.
  struct Particulars {
    std::string seed_file;
    std::string seed_root;
    std::string source_call;  ///< `source('a', 'b')`.
    std::string filter;
    std::string tested_model;
    bool has_overrides = false;
    bool has_plugin = false;  ///< dbt-duckdb loads this source whenever a `source()` of it is rendered.
  };
  std::unique_ptr<Particulars> particulars;

  [[nodiscard]] std::string_view alias(const Node& node) const;
  [[nodiscard]] bool is_compiled() const { return compiled || compiled_hash; }
};

struct MacroText {
  std::string unique_id;
  std::string jinja;
};

/// What a manifest's metadata must give before any of its SQL can be hashed.
struct SqlHashing {
  const sql::Dialect* dialect;
  std::string invocation_id;
};

/// Given `hashing`, it hashes compiled SQL unless that may hold the time or id of a run.
[[nodiscard]] NodeText read_node_text(const Node& described, json::Value node, json::Value config,
                                      Sharer<Recipe>& recipes, const std::optional<SqlHashing>& hashing);

}  // namespace ods::dbt
