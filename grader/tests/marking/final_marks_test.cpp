#include <doctest/doctest.h>

#include "classroom/submissions/archive.hpp"
#include "tests/marking/small_class.hpp"
#include "text/strings.hpp"

namespace workbook::testing {
namespace {

struct ClassWithTerms : SmallClass {
  void set_terms(const std::string& terms) const {
    write_file(
        course / "cells/course.yaml",
        "format: 1\nassignments:\n  - name: week-1\n    cells: {a-clean-divide: 20}\n" + terms);
  }
  void adjust(const std::string& rows, const std::string& out = "marks") const {
    write_file(root / out / "adjustments.csv", "student,what,value,reason\n" + rows);
  }
  void check_has(const std::string& file, const std::vector<std::string>& parts) const {
    const std::string content = text(file);
    for (const std::string& part : parts) {
      CHECK_MESSAGE(contains(content, part), part, " in ", content.substr(0, 2000));
    }
  }
  std::map<std::string, std::string> unzipped(const std::string& file) const {
    std::map<std::string, std::string> all;
    classroom::visit_archive_file(root / file, [&](const classroom::TreeEntry& entry) {
      all[join(entry.path, "/")] = entry.read(1 << 24);
    });
    return all;
  }

  const std::string late_policy =
      "    due: 2026-03-02 23:59 Europe/Berlin\n"
      "    late: {per_day: 10%, grace: 15 minutes, cap: 50%, cutoff: 7 days}\n";
};

}  // namespace

TEST_CASE_FIXTURE(ClassWithTerms, "the gradebook's worked example, whole and in shards") {
  set_terms("    by_hand: {report: 5}\n" + late_policy);
  for (const char* student : {"ann", "bo", "cy"}) hand_in(student, adding());
  write_file(root / "roster.csv",
             "Name;Email\r\nAnn Lee;ann@x.org\r\nbo;\r\ncy;\r\ndi;\r\ned;\r\n");
  mark({"--roster", "roster.csv"});
  check_has("marks/grades.csv", {"\nann,,25,20,,,\n"});
  check_has("marks/attention.csv", {"ann,report,by-hand", "ann,,untimed", "ed,,absent"});

  const std::string rows =
      "ann,report,4,Clear but <b>no</b> timings\nann,bonus,1,Found a fault\nbo,report,5,\n"
      "bo,submitted,2026-03-04 09:00,\ncy,report,3,\ncy,submitted,2026-03-04 09:00,\n"
      "cy,extension,2 days,Ill\ncy,comment,See me,\ndi,excused,,On leave\n";
  adjust(rows);
  mark();
  CHECK(text("marks/grades.csv") ==
        "student,total,max,a-clean-divide,week-1,report,late,bonus,status\n"
        "ann,25,25,20,25,4,0,1,\nbo,20,25,20,20,5,-5,0,\ncy,23,25,20,23,3,0,0,\n"
        "di,,25,0,,0,0,0,excused\ned,0,25,0,0,0,0,0,absent\n");
  check_has("marks/changes.csv", {"ann,report,blank,4,", "bo,late,none,-5,", "cy,comment,none,"});
  check_has("marks/students/ann.html", {"Total: 25 of 25", "4 of 5. Clear but &lt;b&gt;no"});
  check_has("marks/students/bo.html", {"late: -5. Handed in 1 day 9 hours 1 minute late."});
  check_has("marks/students/cy.json", {"Until 2026-03-04 23:59 CET. Ill", "See me"});

  mark({"--shard", "1/2"}, "one");
  mark({"--shard", "2/2"}, "two");
  adjust(rows, "merged");
  REQUIRE(run({"merge", "one", "two", "--out", "merged", "--roster", "roster.csv"}).exit_status ==
          0);
  CHECK(text("merged/grades.csv") == text("marks/grades.csv"));

  adjust(
      "ann,report,5,\nann,submitted,2026-03-03 00:14,\nbo,report,5,\nbo,late,8 days,\n"
      "cy,report,0,\ncy,late,7 days,\ncy,deduction,9,\n");
  mark();
  check_has("marks/grades.csv",
            {"\nann,25,", "\nbo,0,25,20,0,5,-25,0,", "\ncy,0,25,20,0,0,-12.5,-7.5,"});
}

TEST_CASE_FIXTURE(ClassWithTerms, "terms and adjustments that cannot be applied stop the marking") {
  hand_in("ann", adding());
  const auto refuses = [&](const std::string& rows, const char* words) {
    adjust(rows);
    const ProcessResult result =
        run({"mark", "submissions", "--out", "marks", "--assignment", "week-1"});
    CHECK(result.exit_status == 2);
    CHECK_MESSAGE(contains(result.errors, words), result.errors);
  };
  set_terms("    due: 2026-03-02 23:59\n");
  refuses("", "course.yaml:5: due: \"2026-03-02 23:59\" needs a time zone");
  set_terms("    by_hand: {report: 5}\n");
  refuses("ann,late,1 day,\n", "adjustments.csv:2: `late` needs an assignment that has `due`");
  refuses("ann,report,6,\n", "from 0 to 5");
  refuses("ann,report,4,\nann,report,3,\n", "adjustments.csv:3: another row");
  refuses("ann,bonsu,1,\n", "did you mean \"bonus\"");
  set_terms(late_policy);
  refuses("ann,extension,2026-03-01,\n", "ends before");
  refuses("ann,submitted,3/4/2026 10:00,\n", "the day or the month first");
}

TEST_CASE_FIXTURE(ClassWithTerms, "Canvas's export gets its column, and Canvas its feedback") {
  set_terms(late_policy);
  write_file(submissions / "leeann_11_901_a-clean-divide-1.cu", fails_when_hidden());
  write_file(submissions / "ngbo_LATE_12_902_lab.zip",
             classroom::zip_of({{"a-clean-divide.cu", adding()}}));
  mark({"--seed-file", "seed.txt"});
  CHECK(text("marks/canvas-import.csv").ends_with("Possible,,,20\nleeann,11,,15\n"));
  check_has("marks/attention.csv", {"ngbo_12,,late-unknown"});
  auto feedback = unzipped("marks/canvas-feedback.zip");
  CHECK(feedback.size() == 2);
  CHECK(feedback["ngbo_LATE_12_902_lab.zip"].starts_with("PK"));
  const std::string& report = feedback["leeann_11_901_a-clean-divide-1.cu"];
  CHECK(contains(report, "Total: 15 of 20"));
  for (const char* secret : {kSecretSeed, kHiddenName, kHiddenSize}) {
    CHECK_FALSE(contains(report, secret));
  }

  write_file(root / "export.csv",
             "\xEF\xBB\xBFStudent;ID;SIS Login ID;Section;Quiz (5);Week 1 (77);Final Score\n"
             ";;;;;Manual Posting;\n    Points Possible;;;;10,00;1.000,00;(read only)\n"
             "Lee, Ann;11;al;A;9,50;;1\nNg, Bo;12;bn;A;;500,00;1\nOh, Cy;13;co;A;;;1\n"
             "Pa, Di;14;dp;A;;EX;1\nQi, Ed;15;eq;A;;3,00;1\nRo, Flo;16;fr;A;;N/A;1\n"
             "Student, Test;99;x;A;;;\n");
  mark({"--canvas-export", "export.csv"});
  CHECK(text("marks/canvas-import.csv") ==
        "Student,ID,SIS Login ID,Section,Week 1 (77)\nPoints Possible,,,,1000\n"
        "\"Lee, Ann\",11,al,A,750\n\"Oh, Cy\",13,co,A,0\n\"Pa, Di\",14,dp,A,EX\n");
  CHECK(json("marks/marking.json")["marking"]["students"].size() == 5);

  write_file(root / "mail/co/a-clean-divide.cu", adding());
  adjust("12,late,3 hours,\n");
  mark({"--add", "mail", "--canvas-column", "5"});
  check_has("marks/canvas-import.csv", {"Quiz (5)\n", "12,bn,A,9\n", "13,co,A,10\n"});
  CHECK(contains(run({"mark", "--out", "marks", "--canvas-column", "Lab"}).errors,
                 "one of: Quiz (5); Week 1 (77)"));
}

TEST_CASE_FIXTURE(ClassWithTerms, "a blank in one assignment keeps no other from Canvas") {
  write_file(submissions / "leeann_11_901_a-clean-divide.cu", unsupported_answer());
  write_file(submissions / "leeann_11_902_b-ragged-tail.cu", model_answer(kSaxpy));
  write_file(root / "marks/adjustments.csv", "student,what,value,assignment\n11,bonus,1,week-2\n");
  REQUIRE(run({"mark", "submissions", "--out", "marks"}).exit_status == 0);
  CHECK_FALSE(contains(text("marks/canvas-import.csv"), "leeann"));
  CHECK(text("marks/canvas-import-2.csv") ==
        "Student,ID,Section,week-2\nPoints Possible,,,10\nleeann,11,,11\n");
  write_file(root / "marks/overrides.csv", "student,cell,points\n11,a,5\n");
  REQUIRE(run({"mark", "--out", "marks"}).exit_status == 0);
  check_has("marks/canvas-import.csv", {"leeann,11,,10,11\n"});
  CHECK_FALSE(exists(root / "marks/canvas-import-2.csv"));
}

TEST_CASE_FIXTURE(ClassWithTerms, "Moodle's worksheet gives times, and takes a second upload") {
  set_terms(late_policy);
  for (const char* folder : {"Ann Lee_7", "Bo_Ng_8", "Cy_9"}) {
    hand_in(folder + std::string("_assignsubmission_file"), adding());
  }
  const std::string on_time = "\"Monday, 2 March 2026, 11:59 PM\"";
  const std::string late = "\"Tuesday, 3 March 2026, 9:00 AM\"";
  write_file(
      root / "sheet.csv",
      "Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed,"
      "Last modified (submission),Last modified (grade),Feedback comments\n"
      "Participant 7,Ann Lee,Submitted,,100.00,Yes," +
          on_time +
          ",-,- good guard\n"
          "Participant 8,Bo_Ng,Submitted,,100.00,Yes," +
          late +
          ",-,Hm\n"
          "Participant 9,Cy,\"Submitted - Extension granted until: Friday, 6 March 2026, 9:00 "
          "AM\",,100.00,Yes," +
          late +
          ",-,\n"
          "Participant 10,Di,No submission,,100.00,Yes,-,-,\n"
          "Participant 11,Ed,No submission,55.00,100.00,Yes,-,-,\n"
          "Participant 12,Flo,Submitted,,100.00,Yes," +
          late + ",-,\n");
  mark({"--worksheet", "sheet.csv"});
  check_has("marks/moodle-import.csv",
            {"Lee,Submitted,100.00,100.00,Yes," + on_time + ",-,- good guard\n",
             "Ng,Submitted,90.00,100.00,Yes," + late + ",-,\"Hm<br>\n[grader] late: -2.",
             "AM\",100.00,100.00,", "Di,No submission,0.00,", "Ed,No submission,55.00,",
             "Flo,Submitted,,"});
  check_has("marks/attention.csv", {"Flo_12,,not-downloaded", "Di_10,,absent"});
  auto feedback = unzipped("marks/moodle-feedback.zip");
  CHECK(feedback["Bo Ng_8_assignsubmission_file_feedback.html"] ==
        text("marks/students/Bo_Ng_8.html"));

  adjust("8,late,0,\n8,bonus,1,\n8,comment,i < n,\n");
  mark();
  const std::string changed = json("marks/records/Bo_Ng_8.json")["revisions"][1]["time"];
  check_has("marks/moodle-import.csv", {"Ng,Submitted,100.00,100.00,Yes," + late + "," + changed,
                                        "comment: i &lt; n", on_time + ",-,- good guard\n"});
  check_has("marks/attention.csv", {"no grade above the maximum"});
}

TEST_CASE_FIXTURE(ClassWithTerms, "a translated worksheet gives times, and a group its feedback") {
  set_terms(late_policy);
  hand_in("Team 1_7_assignsubmission_file", adding());
  const std::string rest = ",,\"20,00\",Ja,\"Mittwoch, 4. März 2026, 08:00\",-,\n";
  write_file(root / "sheet.csv",
             "ID,Vollständiger Name,Gruppe,Bewertung,Bestwertung,Änderbar,Geändert (Abgabe),"
             "Geändert (Bewertung),Feedback als Kommentar\nTeilnehmer/in7,Ann,Team 2" +
                 rest + "Teilnehmer/in8,Bo,Team 1" + rest);
  mark({"--worksheet", "sheet.csv"});
  check_has("marks/moodle-import.csv", {"Ann,Team 2,,", "Bo,Team 1,\"16,00\"", ",-,[grader] late"});
  auto feedback = unzipped("marks/moodle-feedback.zip");
  CHECK(contains(feedback["Bo_8_assignsubmission_file_feedback.html"], "Team 1_7"));
  CHECK_FALSE(contains(feedback["Ann_7_assignsubmission_file_feedback.html"], "Team 1_7"));
}

}  // namespace workbook::testing
