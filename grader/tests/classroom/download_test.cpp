#include "classroom/submissions/download.hpp"

#include <doctest/doctest.h>
#include <sys/stat.h>

#include "classroom/submissions/archive.hpp"
#include "storage/error.hpp"
#include "storage/files.hpp"

namespace workbook::classroom {
namespace {

using Found = std::map<std::string, std::string>;

/// A class that was asked for the cell "scan", in a course that also has "scan-2".
struct DownloadFixture {
  TemporaryFolder folder;
  std::filesystem::path root = folder.path() / "in";
  std::vector<Cell> cells{{{.id = "scan"}}};
  AnswerSearch search{{cells, {"scan", "scan-2"}}, folder.path() / "sources"};

  /// For each student, the text of the answer, or else what is wrong.
  Found found(const std::filesystem::path& from) const {
    Found all;
    for (const auto& [student, answers, files] : read_download(from, search).submissions) {
      const AnswerFile& answer = answers.at(0);
      all[student.id] = answer.state == AnswerFile::State::found
                            ? read_file(kept_source(search.sources, answer.source_hash))
                            : answer.problem;
    }
    return all;
  }

  /// Checks that they read the same zipped and unpacked.
  Found found_in(const std::vector<PackedFile>& files) const {
    std::filesystem::remove_all(root);
    for (const PackedFile& file : files) write_file(root / file.path, file.content);
    write_file(folder.path() / "in.zip", zip_of(files));
    CHECK(found(folder.path() / "in.zip") == found(root));
    return found(root);
  }
};

}  // namespace

TEST_CASE_FIXTURE(DownloadFixture, "a folder a student: any depth, any letter case, no litter") {
  CHECK(found_in({{"ann/lab/deep/Scan.CU", "a"},
                  {"ann/__MACOSX/lab/deep/._Scan.CU", "litter"},
                  {"ann/.workbook/backups/scan.cu", "old"},
                  {"ann/scan-2.cu", "another cell"},
                  {"__MACOSX/ann/scan.cu", "litter"},
                  {"bo/scan (1).cu", "b"},
                  {"cy.zip", zip_of({{"w.zip", zip_of({{"scan.cu", "c"}})}})},
                  {"notes.txt", ""}}) == Found{{"ann", "a"}, {"bo", "b"}, {"cy", "c"}});
}

TEST_CASE_FIXTURE(DownloadFixture, "a missing or ambiguous file is never guessed") {
  const Found all = found_in({{"ann/scann.cu", "a"},
                              {"bo/old/scan.cu", "1"},
                              {"bo/new/scan.cu", "2"},
                              {"cy/copy/scan.cu", "same"},
                              {"cy/scan.cu", "same"},
                              {"di/repo/exercises/scan.cu", "own"},
                              {"di/repo/solutions/scan.cu", "model"}});
  CHECK(all.at("ann") == "The submission has no file named scan.cu. It has scann.cu.");
  CHECK(all.at("bo") == "Different files answer this cell: new/scan.cu, old/scan.cu.");
  CHECK(all.at("cy") == "same");
  CHECK(all.at("di") == "own");
}

TEST_CASE_FIXTURE(DownloadFixture, "a Canvas download") {
  std::vector<PackedFile> files{{"müllerzoë_101_9001_scan-1.cu", "a"},
                                {"o_neil_LATE_102_9002_my_work.zip", zip_of({{"x/scan.cu", "b"}})},
                                {"LATE_anon_Xy7Qa_9003_scan.cu", "c"},
                                {"typist_104_text.html", ""}};
  const Found expected{{"müllerzoë_101", "a"},
                       {"o_neil_102", "b"},
                       {"anon_Xy7Qa", "c"},
                       {"typist_104", "The submission has no file named scan.cu."}};
  CHECK(found_in(files) == expected);
  CHECK(read_download(root, search).submissions.at(2).student ==
        Student{"o_neil_102", "o_neil", Student::Origin::canvas, "102", true});
  for (PackedFile& file : files) file.path.insert(0, "submissions/");
  CHECK(found_in(files) == expected);
}

TEST_CASE_FIXTURE(DownloadFixture, "a Moodle download") {
  CHECK(found_in({{"Ann Lee_7_assignsubmission_file/scan.cu", "a"},
                  {"Ann Lee_7_assignsubmission_onlinetext/onlinetext.html", ""},
                  {"Ann Lee_8_assignsubmission_file_/w.zip", zip_of({{"scan.cu", "b"}})},
                  {"李 明_9_assignsubmission_file_scan.cu", "c"}}) ==
        Found{{"Ann Lee_7", "a"}, {"Ann Lee_8", "b"}, {"李 明_9", "c"}});
}

TEST_CASE_FIXTURE(DownloadFixture, "a zipped folder of students is not taken for one student") {
  write_file(root, zip_of({{"class/ann/scan.cu", "a"}, {"class/bo/scan.cu", "b"}}));
  CHECK(found(root) == Found{{"ann", "a"}, {"bo", "b"}});
  write_file(root, zip_of({{"ann/exercises/scan.cu", "a"}}));
  CHECK(found(root) == Found{{"ann", "a"}});
}

TEST_CASE_FIXTURE(DownloadFixture, "an archive writes nothing, and unpacks within bounds") {
  const std::string outside = (folder.path() / "outside").string();
  std::string nested = zip_of({{"scan.cu", "deep"}});
  for (int depth = 0; depth < 4; ++depth) nested = zip_of({{"z.zip", nested}});
  const Found all =
      found_in({{"ann/w.zip", zip_of({{"../../outside/x", "x"}, {outside + "/scan.cu", "a"}})},
                {"bo/w.zip", zip_of({{"scan.cu", std::string(3 << 20, ' ')}})},
                {"cy/w.zip", nested},
                {"di/w.zip", zip_of({{"scan.cu", "d"}}).substr(0, 60)},
                {"ed/w.zip", zip_of(std::vector<PackedFile>(70'000, {"empty", ""}))}});
  CHECK(all.at("ann") == "a");
  CHECK_FALSE(std::filesystem::exists(outside));
  CHECK(all.at("bo") == "w.zip/scan.cu cannot be read: it is larger than the limit of 1 MB.");
  CHECK(all.at("cy").ends_with("archives are nested more than 3 deep."));
  CHECK(all.at("di").starts_with("w.zip cannot be unpacked: it is damaged"));
  CHECK(all.at("ed").ends_with("more than the limit of 256 MB."));
}

TEST_CASE_FIXTURE(DownloadFixture, "links and pipes in a submission are not read") {
  write_file(root / "ann/scan.cu", "a");
  for (const char* name : {"bo", "cy", "di"}) create_directories(root / name);
  create_symlink(root / "ann/scan.cu", root / "bo/scan.cu");
  create_directory_symlink(root / "ann", root / "cy/lab");
  REQUIRE(::mkfifo((root / "di/scan.cu").c_str(), 0600) == 0);
  const Found all = found(root);
  CHECK(all.at("bo") == "scan.cu cannot be read: it is a link or a device, not a file.");
  CHECK(all.at("cy") == "The submission has no file named scan.cu.");
  CHECK(all.at("di") == all.at("bo"));
}

TEST_CASE_FIXTURE(DownloadFixture, "students whose names cannot be printed stay apart") {
  write_file(root / "a\x1b/scan.cu", "1");
  write_file(root / "a_x1b/scan.cu", "2");
  CHECK(found(root) == Found{{"a_x1b", "2"}, {"a_x1b~2", "1"}});
}

TEST_CASE_FIXTURE(DownloadFixture, "a download that is cut short or holds nobody is refused") {
  const std::string zip = zip_of({{"ann/scan.cu", "a"}, {"bo/scan.cu", "b"}});
  write_file(root, zip.substr(0, zip.size() / 2));
  CHECK_THROWS_WITH_AS(found(root), doctest::Contains("damaged"), Error);
  write_file(root, zip_of({{"scan.cu", "a"}}));
  CHECK_THROWS_WITH_AS(found(root), doctest::Contains("holds no submissions"), Error);
}

}  // namespace workbook::classroom
