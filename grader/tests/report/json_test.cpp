#include "report/json.hpp"

#include <doctest/doctest.h>

#include <nlohmann/json.hpp>

#include "tests/support/draft_course.hpp"
#include "tests/support/run_grader.hpp"

namespace workbook::testing {
namespace {

Report full_report() {
  const Finding race{.kind = FindingKind::race,
                     .where = {"a.cu", 7},
                     .other = {"a.cu", 9},
                     .message = "races",
                     .advice = "wait",
                     .kernel = "k",
                     .grid = {4},
                     .block = {16, 16},
                     .thread = ThreadPosition{{3, 0, 0}, {1, 2, 0}},
                     .other_thread = ThreadPosition{},
                     .element = ArrayElement{"x", -1, 10},
                     .count = 24};
  const LaunchRecord counted{.kernel = "k",
                             .grid = {4},
                             .block = {256},
                             .static_shared_bytes = 64,
                             .counters = Counters{.global_load_elements = 2048},
                             .lines = {{{"a.cu", 7}, {.barriers = 3}}}};
  const CaseResult failed{.name = "ragged",
                          .verdict = Verdict::fail,
                          .hidden = true,
                          .weight = 1.5,
                          .variables = {{"n", 1000}, {"alpha", 0.1}},
                          .findings = {race},
                          .launches = {counted, {.kernel = "on a gpu"}},
                          .output = "hello",
                          .remarks = {"24 idle"},
                          .not_checked = {"races"}};
  return {.seed = UINT64_MAX,
          .cells = {{.id = "b",
                     .title = "B",
                     .file = "a.cu",
                     .verdict = Verdict::fail,
                     .points = 4,
                     .max_points = 10,
                     .findings = {{.kind = FindingKind::compile, .severity = Severity::note}},
                     .diagnostics = "warning",
                     .cases = {failed},
                     .reported_case = 0,
                     .has_hidden_cases = true,
                     .notice = "late",
                     .provenance = {"13.0", "1.0", "aa", "bb"}}}};
}

TEST_CASE("the JSON report has the documented fields") {
  const auto json = nlohmann::json::parse(report::to_json(full_report()));
  const auto& cell = json["cells"][0];
  CHECK(json["format"] == 1);
  CHECK(cell["points"].dump() == "4");
  CHECK(cell["cases"][0]["device"] == "sim");
  CHECK(cell["cases"][0]["findings"][0]["other_line"] == 9);
  CHECK(cell["cases"][0]["launches"][0]["grid"].dump() == "[4,1,1]");
  CHECK(cell["cases"][0]["launches"][0]["shared_store_conflicts"] == 0);
  CHECK_FALSE(cell["cases"][0]["launches"][1].contains("global_load_elements"));
}

TEST_CASE("a JSON report reads back whole") {
  Report written = full_report();
  for (const bool secret : {false, true}) {
    written.seed_is_secret = secret;
    const std::string text = report::to_json(written);
    CHECK(report::to_json(report::report_from_json("\xEF\xBB\xBF" + text, "r.json")) == text);
    CHECK(contains(text, "18446744073709551615") != secret);
  }
}

TEST_CASE("bytes that are not UTF-8 do not stop the JSON report") {
  Report written = full_report();
  written.cells[0].cases[0].output = "a\xff";
  CHECK(report::report_from_json(report::to_json(written), "r.json").cells[0].cases[0].output ==
        "a\uFFFD");
}

TEST_CASE("what is no report, or a newer one, is refused by name") {
  for (const char* text : {"", "[]", R"({"format": 1, "seed": 1, "cells": [{"id": 3}]})"}) {
    CHECK(contains(refusal_of([&] { report::report_from_json(text, "r.json"); }),
                   "r.json cannot be read"));
  }
  CHECK(contains(refusal_of([] { report::report_from_json(R"({"format": 2})", "r.json"); }),
                 "update the grader"));
}

}  // namespace
}  // namespace workbook::testing
