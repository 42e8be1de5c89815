// The baseline: load a whole manifest into simdjson On-Demand and print the fields that a policy is made
// from.

#include <simdjson.h>

#include <iostream>
#include <string>

namespace {

using simdjson::ondemand::object;
using simdjson::ondemand::value;

void append_json(std::string& out, value field) {
  out.append(std::string_view(simdjson::to_json_string(field))) += '\t';
}

void read_config(std::string& out, object config) {
  for (auto field : config) {
    const simdjson::ondemand::raw_json_string key = field.key();
    if (key == "enabled" || key == "materialized" || key == "state" || key == "freshness" || key == "meta") {
      append_json(out, field.value());
    }
  }
}

void read_section(std::string& out, object section) {
  std::string line;
  for (auto entry : section) {
    line = std::string_view(entry.unescaped_key());
    line += '\t';
    for (auto field : object(entry.value())) {
      const simdjson::ondemand::raw_json_string key = field.key();
      if (key == "config") {
        read_config(line, field.value());
      } else if (key == "loaded_at_field" || key == "loaded_at_query") {
        append_json(line, field.value());
      }
    }
    if (!line.starts_with("test.")) out.append(line) += '\n';
  }
}

}  // namespace

int main(int count, char** arguments) try {
  if (count != 2) return 2;
  const simdjson::padded_string text = simdjson::padded_string::load(arguments[1]);
  simdjson::ondemand::parser parser;
  simdjson::ondemand::document manifest = parser.iterate(text);
  std::string out;
  read_section(out, manifest["nodes"]);
  read_section(out, manifest["sources"]);
  std::cout << out;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
