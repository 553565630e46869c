#include <doctest/doctest.h>

#include "classroom/gradebook/canvas.hpp"
#include "classroom/gradebook/moodle.hpp"
#include "classroom/gradebook/tables.hpp"
#include "classroom/marking/overrides.hpp"
#include "storage/error.hpp"
#include "storage/files.hpp"

namespace workbook::classroom {
namespace {

/// Ann has 7.5 of 10 for the one cell, and Zoë's mark is blank.
struct MarkedPair {
  explicit MarkedPair(Student::Origin origin = Student::Origin::moodle)
      : students{{"Ann Lee_7", "Ann Lee", origin, "7"}, {"Zoë_17", "Zoë", origin, "17"}} {
    const SchemeCell cell{.id = "b-scan", .max_points = 10};
    results.scheme = {.cells = {cell}, .columns = {{"lab", {10}}}};
    const AnswerFile found{.state = AnswerFile::State::found};
    results.students = {{students[0], {{cell, found, "key", Verdict::fail, 7.5}}},
                        {students[1], {{.cell = cell, .answer = found, .failure = "no disk"}}}};
  }

  Worksheet worksheet(std::string_view bytes) const {
    write_file(file, bytes);
    return {file, students, results.scheme};
  }

  auto overrides(std::string_view rows) const {
    write_file(file, "Reason, Points ,Cell,Student\n" + std::string(rows));
    Overrides read;
    read_overrides(file, students, results.scheme, read);
    return read.points;
  }

  std::vector<Student> students;
  ClassResults results;
  TemporaryFolder folder;
  std::filesystem::path file = folder.path() / "t.csv";
};

}  // namespace

TEST_CASE_FIXTURE(MarkedPair, "a translated worksheet gets its grades, and keeps all else") {
  const Worksheet sheet = worksheet(
      "ID;Vollständiger Name;Matrikel;Bewertung;Bestwertung;Zuletzt geändert\r\n"
      "Teilnehmer/in17;Zoë;4711;3,00;20,00;-\r\n"
      "Teilnehmer/in7;Ann Lee;4712;;20,00;Montag, 4. Mai\r\n"
      "Teilnehmer/in8;=Cy;4713;9,00;20,00;-\r\n");
  CHECK(sheet.filled_in(results) ==
        "\xEF\xBB\xBFID,Vollständiger Name,Matrikel,Bewertung,Bestwertung,Zuletzt geändert\n"
        "Teilnehmer/in17,Zoë,4711,\"3,00\",\"20,00\",-\n"
        "Teilnehmer/in7,Ann Lee,4712,\"15,00\",\"20,00\",\"Montag, 4. Mai\"\n"
        "Teilnehmer/in8,'=Cy,4713,\"9,00\",\"20,00\",-\n");
  REQUIRE(sheet.mismatches(results).size() == 1);
  CHECK(sheet.mismatches(results)[0].detail == "Moodle has the grade 3,00, which stays.");
}

TEST_CASE_FIXTURE(MarkedPair, "a worksheet that does not fit is refused or its rows are listed") {
  const std::string header = "Identifier,Full name,Grade,Maximum Grade\n";
  const std::vector<AttentionItem> attention =
      worksheet(header + "Participant 7,Someone Else,,10\n").mismatches(results);
  REQUIRE(attention.size() == 2);
  CHECK(
      attention[0].detail.starts_with("Line 2 of the worksheet has this number but another name"));
  CHECK(attention[1].detail == "The worksheet has no row for this submission.");
  CHECK_THROWS_WITH_AS(worksheet(header + "Participant 9,Cy,,10\n"),
                       doctest::Contains("same Moodle assignment"), Error);
  CHECK_THROWS_WITH_AS(worksheet(header + "Participant 7,Ann Lee,,Good\n"),
                       doctest::Contains("not a scale"), Error);
}

TEST_CASE_FIXTURE(MarkedPair, "a group's grade goes to its members, not to who has its number") {
  students = {{"Team 1_7", "Team 1", Student::Origin::moodle, "7"}};
  results.students = {{students[0], results.students[0].cells}};
  const Worksheet sheet = worksheet(
      "ID,Name,Status,Gruppe,Bewertung,Bestwertung\n"
      "Teilnehmer/in7,Ann,-,Team 2,,10\nTeilnehmer/in8,Bo,-,Team 1,,10\nTeilnehmer/in9,Cy,-,Team "
      "1,,10\n");
  CHECK(
      sheet.filled_in(results).ends_with("Ann,-,Team 2,,10\nTeilnehmer/in8,Bo,-,Team "
                                         "1,7.50,10\nTeilnehmer/in9,Cy,-,Team 1,7.50,10\n"));
  CHECK(sheet.mismatches(results).empty());
}

TEST_CASE("Canvas gets no column for an assignment that nobody handed in, and no row for a blank") {
  MarkedPair pair(Student::Origin::canvas);
  pair.results.scheme.cells.push_back({.id = "later", .max_points = 10});
  pair.results.scheme.columns = {{"lab", {30, 0}}, {"next lab", {0, 10}}};
  for (StudentMarks& marks : pair.results.students) {
    marks.cells.push_back({.cell = pair.results.scheme.cells.back()});
  }
  CHECK(canvas_tables(pair.results) ==
        CanvasTables{"Student,ID,Section,lab\nPoints Possible,,,30\nAnn Lee,7,,22.5\n"});
  CHECK(grades_table(pair.results) ==
        "student,total,max,b-scan,later,lab,next lab\nAnn "
        "Lee_7,7.5,20,7.5,0,22.5,0\nZoë_17,,20,,0,,0\n");
}

TEST_CASE("a rule that is broken in several cases is one fault, and any unsupported case a blank") {
  const auto breaking = [](const char* advice) {
    return CaseResult{.findings = {{.kind = FindingKind::rule, .advice = advice}}};
  };
  CellResult result{.verdict = Verdict::fail, .points = 5};
  result.cases = {breaking("Load 64 float4s. It is 2."), breaking("Load 1024 float4s.")};
  CellMark mark{.answer = {.state = AnswerFile::State::found}, .result_key = "key"};
  mark.summarise(result);
  CHECK(mark.faults == std::vector<std::string>{"rule: Load N float4s"});
  CHECK(mark.points() == 5);
  result.cases.push_back({.findings = {{.kind = FindingKind::unsupported, .message = "tex"}}});
  mark.summarise(result);
  CHECK_FALSE(mark.points());
}

TEST_CASE_FIXTURE(MarkedPair, "an override names its student by id, name or number") {
  const decltype(Overrides::points) expected{{"Ann Lee_7", {{"b-scan", {true, 8.5, "appeal"}}}}};
  for (const char* row :
       {"appeal,8.5,b-scan,Ann Lee_7", "appeal,\"8,5\",B,ann lee ", "appeal,8.50,b,7,,"}) {
    CHECK(overrides(row) == expected);
  }
  CHECK(overrides("x,1,b,Zoe\u0308").contains("Zoë_17"));
  CHECK(overrides("x,1,b,ZOË").contains("Zoë_17"));
  CHECK_THROWS(overrides("x,1,b,Zoé"));
}

TEST_CASE_FIXTURE(MarkedPair, "an override that cannot be applied stops the marking") {
  const auto refuses = [&](const char* rows, const char* words) {
    CHECK_THROWS_WITH_AS(overrides(rows), doctest::Contains(words), Error);
  };
  refuses("x,1,b,Ann Lee_8",
          "t.csv:2: no student is named \"Ann Lee_8\"; did you mean \"Ann Lee_7\"");
  refuses("x,1,b-scam,7", "did you mean \"b-scan\"");
  refuses("x,11,b,7", "from 0 to 10");
  refuses("x,,b,7", "from 0 to 10");
  refuses("x,7,5,b,7", "longer than the header");
  refuses("x,1,b,7\ny,2,b,Ann Lee", "t.csv:3: another row");
}

}  // namespace workbook::classroom
