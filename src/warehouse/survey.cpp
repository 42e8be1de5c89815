#include "warehouse/survey.hpp"

#include <fmt/format.h>

#include <optional>
#include <utility>

#include "io/json_writer.hpp"
#include "warehouse/dbt_output.hpp"
#include "warehouse/facts.hpp"
#include "warehouse/request.hpp"
#include "warehouse/template.hpp"

namespace ods::warehouse {
namespace {

using gate::Names;
using gate::Survey;
using gate::SurveyRequest;

constexpr int kMostCalls = 12;
// Linux caps one argument at 128 KiB.
constexpr std::size_t kLongestText = std::size_t{124} << 10U;
constexpr std::string_view kDone = R"({"done": true})";

enum class Step : std::uint8_t { Connect, List, Probe, Measure, Outside };

/// What dbt was doing. The empty name stands for the warehouse as a whole.
struct Attempt {
  Step step = Step::Connect;
  Names names{""};
};

/// What has been answered, or given up.
struct Settled {
  Names schemas;
  Names probes;
  Names relations;
  bool outside = false;
};

/// One run of a survey's text.
struct Call {
  std::string lines;  ///< Its facts, without announcements or the end mark.
  Settled settled;
  std::optional<Attempt> stopped_at;
  std::string error;
};

std::string line_of(std::string_view fact) { return fmt::format("{}{}\n", kFactMarker, fact); }

Attempt read_attempt(json::Value fact) {
  const std::string_view word = fact["trying"].string();
  Names names = names_in(fact["names"]);
  if (names.empty()) return {};
  if (word == "list") return {Step::List, std::move(names)};
  if (word == "probe") return {Step::Probe, std::move(names)};
  if (word == "measure") return {Step::Measure, std::move(names)};
  return word == "outside" ? Attempt{Step::Outside, {}} : Attempt{};
}

void settle(json::Value fact, Settled& settled) {
  const auto [listed, probe, versioned, hashed, outside] =
      fact.pick("listed", "probe", "versioned", "hashed", "outside");
  settled.schemas.merge(names_in(listed));
  if (probe.is_set()) settled.probes.emplace(probe.string());
  settled.relations.merge(names_in(versioned));
  settled.relations.merge(names_in(hashed));
  settled.outside |= outside.is_set();
}

Call read_call(std::string_view printed, Survey& survey) {
  const DbtOutput output = read_dbt_output(printed);
  Call call;
  call.stopped_at.emplace();
  call.error = output.error.empty() ? "dbt stopped without an error message" : output.error;
  json::Document document;
  io::Buffer buffer;
  for (const std::string& text : output.facts) {
    buffer.assign(text);
    try {
      const json::Value fact = document.parse(buffer);
      if (fact["trying"].is_set()) {
        call.stopped_at = read_attempt(fact);
      } else if (fact["done"].is_true()) {
        call.stopped_at.reset();
      } else {
        add_fact(fact, survey);
        settle(fact, call.settled);
        call.lines += line_of(text);
        call.stopped_at.emplace();
      }
    } catch (const json::SyntaxError& error) {
      // Later facts may rest on this one.
      if (!call.stopped_at) call.stopped_at.emplace();
      call.error = fmt::format("a line of the survey's answer is not readable: {}", error.what());
      break;
    }
  }
  return call;
}

/// Adds a fact that ods has found out itself, and returns its line.
std::string record(json::Writer& fact, Survey& survey) {
  return read_call(line_of(std::move(fact).take()), survey).lines;
}

std::string record_failure(const Names& names, std::string_view error, Survey& survey) {
  if (names.empty()) return {};
  return record(json::Writer(0).begin_object().array("failed", names).member("error", error).end_object(),
                survey);
}

/// `Survey::versioned` and `Survey::hashed` also hold the names that no answer came for.
std::string record_unanswered(const SurveyRequest& request, Survey& survey) {
  Names versions = request.versions;
  Names contents = request.contents;
  std::erase_if(versions, [&](const std::string& name) { return survey.versioned.contains(name); });
  std::erase_if(contents, [&](const std::string& name) { return survey.hashed.contains(name); });
  if (versions.empty() && contents.empty()) return {};
  json::Writer fact(0);
  fact.begin_object().array("signals", Names{}).array("versioned", versions).array("hashed", contents);
  return record(fact.end_object(), survey);
}

/// The part of a request that is still open.
class Remainder {
 public:
  explicit Remainder(SurveyRequest request) : request_(std::move(request)) {}

  [[nodiscard]] const SurveyRequest& request() const { return request_; }

  void remove(const Settled& settled) {
    for (const std::string& schema : settled.schemas) {
      listed_.insert(schema);
      request_.suspects.erase(schema);
    }
    for (const std::string& probe : settled.probes) request_.probes.erase(probe);
    for (const std::string& relation : settled.relations) remove_relation(relation);
    if (settled.outside) request_.own_schemas.reset();
  }

  void suspect(const Names& names) { request_.suspects.insert_range(names); }

  void give_up(const Attempt& attempt) {
    if (attempt.step == Step::Outside) request_.own_schemas.reset();
    for (const std::string& name : attempt.names) {
      if (attempt.step == Step::Probe) request_.probes.erase(name);
      if (attempt.step == Step::Measure) remove_relation(name);
      if (attempt.step == Step::List) remove_schema(name);
    }
  }

  /// A schema that has been listed is listed again only to find what is still to be measured in it.
  void drop_finished_schemas() {
    Names needed;
    for (const std::string& name : request_.versions) needed.emplace(schema_of(name, request_));
    for (const std::string& name : request_.contents) needed.emplace(schema_of(name, request_));
    for (const std::string& schema : listed_) {
      if (!needed.contains(schema)) request_.schemas.erase(schema);
    }
  }

  [[nodiscard]] Names open_names() const {
    Names names = request_.versions;
    names.insert_range(request_.contents);
    for (const auto& [key, probe] : request_.probes) names.insert(key);
    for (const auto& [key, schema] : request_.schemas) {
      if (!listed_.contains(key)) names.insert(key);
    }
    return names;
  }

 private:
  void remove_relation(const std::string& name) {
    request_.versions.erase(name);
    request_.contents.erase(name);
  }

  void remove_schema(const std::string& schema) {
    const auto is_inside = [&](const std::string& name) { return schema_of(name, request_) == schema; };
    std::erase_if(request_.versions, is_inside);
    std::erase_if(request_.contents, is_inside);
    request_.schemas.erase(schema);
  }

  SurveyRequest request_;
  Names listed_;
};

RequestText text_for(std::string_view adapter, const SurveyRequest& request) {
  const std::string body = template_for(adapter);
  RequestText text = request_text(request, kLongestText - body.size());
  text.jinja += body;
  return text;
}

}  // namespace

std::string survey_text(std::string_view adapter, const SurveyRequest& request) {
  return text_for(adapter, request).jinja;
}

bool read_survey(std::string_view output, Survey& survey) {
  const Call call = read_call(output, survey);
  if (call.stopped_at) record_failure(call.stopped_at->names, call.error, survey);
  return !call.stopped_at;
}

std::string take_survey(std::string_view adapter, const SurveyRequest& request, const RunSurvey& run,
                        Survey& survey) {
  std::string lines;
  Remainder left(request);
  for (int calls = 1;; ++calls) {
    const RequestText text = text_for(adapter, left.request());
    const Call call = read_call(run(text.jinja), survey);
    lines += call.lines;
    if (!call.stopped_at && text.is_whole) break;

    left.remove(call.settled);
    if (call.stopped_at && call.stopped_at->names.size() > 1) {
      left.suspect(call.stopped_at->names);
    } else if (call.stopped_at) {
      lines += record_failure(call.stopped_at->names, call.error, survey);
      if (call.stopped_at->step == Step::Connect) return lines + record_unanswered(request, survey);
      left.give_up(*call.stopped_at);
    }
    left.drop_finished_schemas();

    const Names open = left.open_names();
    if (open.empty() && !left.request().own_schemas) break;
    const bool is_stuck = !call.stopped_at && call.settled.probes.empty() && call.settled.relations.empty();
    if (is_stuck || calls == kMostCalls) {
      const std::string why = call.stopped_at ? "after too many errors; the last was: " + call.error
                                              : "as the request is too long";
      lines += record_failure(open, "not looked at, " + why, survey);
      break;
    }
  }
  return lines + record_unanswered(request, survey) + line_of(kDone);
}

}  // namespace ods::warehouse
