#include <doctest/doctest.h>

#include "tests/marking/small_class.hpp"

namespace workbook::testing {

TEST_CASE_FIXTURE(SmallClass, "a class is exported with the stub as base code") {
  const std::string stub = text("course/cells/a-clean-divide/stub.cu");
  hand_in("ann", "\xEF\xBB\xBF" + adding());
  hand_in("bo", adding("oops"));
  hand_in("cy", stub);
  CHECK(contains(run({"export", "marks", "--out", "similar"}).errors, "no finished marking"));
  mark();
  REQUIRE(run({"export", "marks", "--out", "similar"}).exit_status == 0);
  CHECK(files("similar/a-clean-divide") ==
        std::map<std::string, std::string>{
            {"base/a-clean-divide.cu", stub},
            {"submissions/ann/a-clean-divide.cu", adding()},
            {"submissions/bo/a-clean-divide.cu", adding("oops")},
            {"info.csv",
             "filename,full_name,id,ignored\nbase/a-clean-divide.cu,stub,stub,true\n"
             "submissions/ann/a-clean-divide.cu,ann,ann,false\n"
             "submissions/bo/a-clean-divide.cu,bo,bo,false\n"}});
  remove_all(submissions / "bo");
  mark();
  REQUIRE(run({"export", "marks", "--out", "similar"}).exit_status == 0);
  CHECK_FALSE(exists(root / "similar/a-clean-divide/submissions/bo"));
}

TEST_SUITE("slow") {
  TEST_CASE_FIXTURE(SmallClass, "copydetect finds a planted copy, and not the stub" *
                                    doctest::skip(!find_program("copydetect"))) {
    const std::string stub = text("course/cells/a-clean-divide/stub.cu");
    const std::string signature = stub.substr(0, stub.rfind('}'));
    hand_in("ann", signature +
                       "for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x "
                       "* blockDim.x) { float x = a[i], y = b[i]; c[i] = x + y; }\n}\n");
    hand_in("bo", signature +
                      "// Mine.\nfor (int k = blockIdx.x * blockDim.x + threadIdx.x; k < n;\nk += "
                      "gridDim.x * blockDim.x) { float p = a[k], q = b[k]; c[k] = p + q; }\n}\n");
    hand_in("cy", signature +
                      "const unsigned at{threadIdx.x + (blockDim.x * blockIdx.x)};\n"
                      "*(c + at) = __fadd_rn(*(a + at), *(b + at));\n}\n");
    mark();
    REQUIRE(run({"export", "marks", "--out", "similar"}).exit_status == 0);
    const ProcessResult found =
        run_process({.arguments = {"copydetect", "-t", "submissions", "-b", "base", "-l", "-a"},
                     .directory = root / "similar/a-clean-divide"});
    REQUIRE_MESSAGE(found.exit_status == 0, found.errors);
    const std::string report = text("similar/a-clean-divide/report.html");
    CHECK(contains(report, "<i>submissions/ann/a-clean-divide.cu"));
    CHECK(contains(report, "<i>submissions/bo/a-clean-divide.cu"));
    CHECK_FALSE(contains(report, "<i>submissions/cy/a-clean-divide.cu"));
  }
}

}  // namespace workbook::testing
