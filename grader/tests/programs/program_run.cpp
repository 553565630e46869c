#include "tests/programs/program_run.hpp"

#include "storage/error.hpp"
#include "storage/files.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/run_grader.hpp"
#include "text/strings.hpp"

namespace workbook::testing {

std::vector<nlohmann::json> ReportedRun::findings(const std::string& severity) const {
  std::vector<nlohmann::json> chosen;
  for (const nlohmann::json& finding : report.at("findings")) {
    if (finding.at("severity") == severity) chosen.push_back(finding);
  }
  return chosen;
}

std::filesystem::path programs_dir() { return source_dir() / "grader/tests/programs"; }

ReportedRun run_program(std::vector<std::string> arguments, const std::string& input) {
  const TemporaryFolder folder;
  const std::filesystem::path report = folder.path() / "report.json";
  arguments.insert(arguments.begin(), {"run", "--json", report});
  ProcessResult process = run_grader({arguments, programs_dir(), input});
  if (!exists(report)) throw Error(join(arguments, " ") + " wrote no report: " + process.errors);
  return {std::move(process), nlohmann::json::parse(read_file(report))};
}

std::vector<std::pair<int, std::string>> marked_lines(const std::string& file,
                                                      const std::string& mark) {
  std::vector<std::pair<int, std::string>> marked;
  int number = 0;
  for (const std::string& line : split_lines(read_file(programs_dir() / file))) {
    ++number;
    const std::size_t found = line.find(mark);
    if (found != std::string::npos) marked.emplace_back(number, line.substr(found + mark.size()));
  }
  return marked;
}

}  // namespace workbook::testing
