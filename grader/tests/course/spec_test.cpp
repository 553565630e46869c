#include <doctest/doctest.h>

#include <set>

#include "course/case_plan.hpp"
#include "course/course.hpp"
#include "course/measures.hpp"
#include "tests/support/draft_course.hpp"
#include "tests/support/run_grader.hpp"
#include "text/strings.hpp"

namespace workbook::testing {
namespace {

const std::string kSpec = R"(format: 1
title: Copy
kernel: copy
grid: ceil_div(n, 256)
block: 256
params:
  - {name: in, type: float, size: n, role: in}
  - {name: out, type: float, size: n, role: out}
  - {name: n, type: int}
cases:
  - {name: small, n: 1000}
  - {name: any, n: {random: [2, 5000]}}
rules:
  - require: blocks >= 1
)";

Cell load_spec(const std::string& spec, const std::string& file = "cell.yaml") {
  const DraftCourse course;
  course.write("cells/copy/" + file, spec);
  return load_cell(cell_at(course.root(), "copy"));
}

std::string spec_with(const std::string& from, const std::string& to) {
  REQUIRE(contains(kSpec, from));
  return replace_all(kSpec, from, to);
}

double value_of(const std::string& text) {
  const Values values = {{"n", 1000}, {"max.blocks", 4}};
  return evaluate(parse_expression(text, "test"), lookup_in(values));
}

TEST_CASE("expressions do whole-number arithmetic exactly") {
  const std::pair<const char*, double> table[] = {{"ceil_div(n, 256)", 4},
                                                  {"div(n, 256)", 3},
                                                  {"n % 256", 232},
                                                  {"mod(-1, 4)", 3},
                                                  {"round_up(n, 32)", 1024},
                                                  {"2^31 - 1", 2147483647},
                                                  {"1e6", 1000000},
                                                  {"49 * n / 49", 1000},
                                                  {"n > 1 && !(n == 5) ? 7 : 8", 7},
                                                  {"n != 3", 1},
                                                  {"max(max.blocks, 2)", 4},
                                                  {"log2(2^29)", 29},
                                                  {"true", 1}};
  for (const auto& row : table) CHECK_MESSAGE(value_of(row.first) == row.second, row.first);
  for (const char* bad : {"n = 3", "1,000", "n +", "ceil(1, 2)", "1 / 0", "frob(n)", "\"a\""}) {
    CHECK_MESSAGE(!refusal_of([&] { value_of(bad); }).empty(), bad);
  }
}

TEST_CASE("a text template fills in values, and survives a division by zero") {
  const Values values = {{"a", 2400}, {"b", 340}};
  CHECK(fill_in(parse_text_template("{{{a}}} {a / b:.2f}x {a / 0}", "test"), lookup_in(values)) ==
        "{2400} 7.06x ?");
}

TEST_CASE("a spec as people type it loads the same") {
  const std::string typed[] = {
      "\xEF\xBB\xBF" + kSpec,
      replace_all(kSpec, "\n", "\r\n"),
      replace_all(kSpec, " ", "\u00a0"),
      "---\n" + kSpec + "...\n",
      std::string(trim(kSpec)),
      spec_with("n: 1000", "n: \"1000\""),
      spec_with("n: 1000", "n: 1e3"),
      spec_with("n: 1000", "n: round_up(999, min(10, 20))"),
      spec_with("format: 1", "format: '1'"),
      spec_with("grid: ceil_div(n, 256)", "grid: [ceil_div(n, 256), 1]"),
      replace_all(spec_with("- {name: in,", "- &array {name: in,"),
                  "name: out, type: float, size: n,", "<<: *array, name: out,")};
  for (const std::string& spec : typed) {
    INFO(spec);
    const Cell cell = load_spec(spec);
    const CasePlan plan = plan_case(cell, cell.cases.at(0), 1);
    CHECK(plan.grid == Dim3{4, 1, 1});
    CHECK(plan.bytes == 8000);
    CHECK(cell.parameters.at(1).role == Parameter::Role::out);
  }
  CHECK(load_spec(kSpec, "cell.yml").spec_hash == load_spec(typed[1]).spec_hash);
}

TEST_CASE("a bad spec is refused with its file, line and cause") {
  struct Row {
    const char *from, *to, *message;
  };
  const Row table[] = {
      {"title:", "titel:", "cell.yaml:2: titel: unknown key; did you mean \"title\"?"},
      {"block: 256", "block: 256\nblock: 128", ":6: block: this key is given twice"},
      {"format: 1", "format: 2", ":1: format: this grader reads format 1"},
      {"block: 256", "block: 2048", ":5: block: a block has 2048 threads"},
      {"n: 1000", "n: -5", ":7: size: \"n\" is -5"},
      {"n: 1000", "n: 1e9", "the limit is 256 (in case \"small\")"},
      {"n: 1000", "n: 1e30", "must be a whole number"},
      {"n: 1000", "n: 2.5", "must be a whole number"},
      {"n: 1000", "n: n + 1", ":11: n: n depends on itself"},
      {"n: 1000", "n: 1000, wieght: 2",
       ":11: wieght: unknown key: nothing in the spec uses it; did you mean \"weight\"?"},
      {"n: 1000", "n: 3, in: [1, 2]", "in needs 3 values, and 2 are given"},
      {"n: 1000", "n: 3, in: {file: ../x}", "there is no file"},
      {", n: 1000", "", ":11: cases: the parameter n has no value"},
      {"[2, 5000]", "[-1, 5000]", "is -1"},
      {"[2, 5000]", "[9, 2]", "the range from 9 to 2 is empty"},
      {"name: any", "name: small", ":12: name: two cases have this name"},
      {"type: int", "type: integer", ":9: type: \"integer\" is no type"},
      {"role: out", "role: output", ":8: role: \"output\" is unknown"},
      {"role: out", "role: in", "there is nothing to check"},
      {"blocks >= 1", "bloks >= 1",
       ":14: require: \"bloks\" has no value in case \"small\"; did you mean \"blocks\"?"},
      {"blocks >= 1", "blocks = 1", "compare with =="},
      {"rules:", "variables: {blocks: 3}\nrules:", "both a variable and a measure"},
      {"require: blocks >= 1", "measure: blocks", "give `at_most`, `at_least` or `exactly`"},
      {"require: blocks >= 1", "{measure: 2 * blocks, at_most: 1}",
       "say in words what this counts"},
      {"require: blocks >= 1", "{measure: blocks, at_most: m}", "\"m\" has no value"},
      {"require: blocks >= 1", "{measure: blocks, at_most: 1, exactly: 1}", "another limit"},
      {"require: blocks >= 1", "{require: blocks, at_most: 1}", "goes with `measure` only"},
      {"require: blocks >= 1", "computed_by: kernels", "for a cell with a `host` entry"},
      {"rules:", "traps: [{advice: a}]\nrules:", "give either `as_if` or `finding`"},
      {"rules:", "traps: [{finding: rase, advice: a}]\nrules:", "did you mean \"race\"?"},
      {"rules:", "traps: [{as_if: {in: 1}, advice: a}]\nrules:", "only a variable can be changed"},
      {"rules:", "traps: [{as_if: {n: m}, advice: a}]\nrules:", "\"m\" has no value"},
      {"  - require", "\t- require", ":14: YAML is indented with spaces"},
      {"title: Copy", "title: [Copy", "bad YAML"},
      {"title: Copy", "title: &a [*a]", "inside its own anchor"},
  };
  for (const Row& row : table) {
    const std::string message = refusal_of([&] { load_spec(spec_with(row.from, row.to)); });
    CHECK_MESSAGE(contains(message, row.message), row.to, " gave: ", message);
  }
  CHECK(contains(refusal_of([] { load_spec(""); }), "the file is empty"));
  CHECK(
      contains(refusal_of([] { load_spec("a: " + std::string(100, '[') + std::string(100, ']')); }),
               "too deeply"));
}

TEST_CASE("a variable keeps a name that a newer measure has too") {
  const Cell cell =
      load_spec(spec_with("blocks >= 1", "tree_depth >= 1") + "variables: {tree_depth: 3}\n");
  CHECK(plan_case(cell, cell.cases.at(0), 1).values.at("tree_depth") == 3);
}

TEST_CASE("an alias bomb is refused") {
  std::string bomb = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n";
  for (int i = 1; i < 20; ++i) {
    const std::string name = "a" + std::to_string(i), earlier = "*a" + std::to_string(i - 1);
    bomb += name + ": &" + name + " [" + join(std::vector(9, earlier), ", ") + "]\n";
  }
  CHECK(contains(refusal_of([&] { load_spec(kSpec + bomb); }), "more than 200000 values"));
}

TEST_CASE("a sweep makes a case for each value") {
  const Cell cell = load_spec(spec_with("n: 1000", "n: {sweep: [255, 2^8]}, weight: 3"));
  REQUIRE(cell.cases.size() == 3);
  CHECK(cell.cases[1].name == "small, n=2^8");
  CHECK(cell.cases[1].weight == 3);
  CHECK(plan_case(cell, cell.cases[1], 1).values.at("n") == 256);
}

TEST_CASE("a random size follows the seed, and no other case") {
  const Cell cell = load_spec(kSpec),
             alone = load_spec(spec_with("  - {name: small, n: 1000}\n", ""));
  std::set<double> sizes;
  for (std::uint64_t seed = 1; seed <= 10; ++seed) {
    const double n = plan_case(cell, cell.cases[1], seed).values.at("n");
    CHECK(n == plan_case(alone, alone.cases[0], seed).values.at("n"));
    CHECK((n >= 2 && n <= 5000));
    sizes.insert(n);
  }
  CHECK(sizes.size() >= 9);
}

TEST_CASE("hidden cases change the spec's hash, but not the public one") {
  const DraftCourse course;
  course.write("cells/copy/cell.yaml", kSpec);
  const Cell open = load_cell(cell_at(course.root(), "copy"));
  course.write("cells/copy/secret.txt", "1, 2\r\n3");
  course.write("cells/copy/hidden.yml",
               "format: 1\ncases: [{name: secret, n: 3, in: {file: secret.txt}}]");
  const Cell cell = load_cell(cell_at(course.root(), "copy"));
  CHECK((cell.has_hidden_cases && !open.has_hidden_cases));
  CHECK(cell.cases.back().fills.at("in").values == std::vector<double>{1, 2, 3});
  CHECK(cell.data_files(true).size() == 1);
  CHECK(cell.public_hash == open.public_hash);
  CHECK(cell.spec_hash != open.spec_hash);
}

TEST_CASE("structs are laid out as C++ does") {
  const Cell cell = load_spec(spec_with("type: float", "type: Item") +
                              "structs: {Item: {tag: char, mass: double, id: short}}");
  const ElementType& type = cell.parameters[0].type;
  CHECK(type.bytes == 24);
  CHECK(type.fields[1].offset == 8);
  CHECK(builtin_type("float3").value().bytes == 12);
}

TEST_CASE("a prefix chooses among launches") {
  const MeasuredLaunch launches[] = {
      {.record = {.grid = {4}, .block = {40}, .counters = Counters{.barriers = 5}},
       .observed = {.traffic = {{"total", {.stores = 7, .atomics = 2, .thread_reads = {3}}}},
                    .thread_reads = {8}}},
      {.record = {.grid = {1}, .block = {256}, .counters = Counters{.barriers = 2}}}};
  const std::pair<const char*, double> table[] = {{"launches", 2},
                                                  {"blocks", 5},
                                                  {"first.blocks", 4},
                                                  {"block_threads", 256},
                                                  {"min.block_threads", 40},
                                                  {"wasted_lanes", 96},
                                                  {"barriers", 7},
                                                  {"last.barriers", 2},
                                                  {"total.stores", 7},
                                                  {"last.total.stores", 0},
                                                  {"total.writes", 9},
                                                  {"max.thread_reads", 8},
                                                  {"max.total.thread_reads", 3}};
  for (const auto& row : table)
    CHECK_MESSAGE(measure(row.first, {launches}) == row.second, row.first);
  CHECK(measure("min.blocks", {}) == 0);
}

}  // namespace
}  // namespace workbook::testing
