#include "cli/starter.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <set>
#include <string_view>

#include "storage/error.hpp"
#include "storage/installation.hpp"

namespace workbook::cli {

/// The linker puts this in place of each function that a starter lacks.
extern "C" [[noreturn]] void workbook_not_built() {
  throw Error("this part of the grader is not built yet: run scripts/build grader");
}

bool starter_can_run(const std::vector<std::string>& typed) {
  static const std::set<std::string_view> commands = {
      "next",    "check", "watch",      "list", "lesson", "hint", "solution", "reset",
      "explain", "quiz",  "completion", "help", "--help", "-h",   "--version"};
  static const std::set<std::string_view> needing_more = {"--profile", "--assembly", "--card",
                                                          "--html",    "--device",   "--replay"};
  if (typed.empty() || (typed.size() == 2 && typed[1] == "--help")) return true;
  return commands.contains(typed[0]) && std::ranges::none_of(typed, [](std::string_view word) {
           return needing_more.contains(word.substr(0, word.find('=')));
         });
}

void become_whole_grader(char** argv) {
  const std::filesystem::path checkout = running_program().parent_path().parent_path();
  const std::filesystem::path build = checkout / "scripts/build",
                              program = checkout / "build/grader";
  std::vector<const char*> words = {
      "bash", "-c", R"("$0" grader </dev/null >&2 || exit 2; exec -a "$2" "$1" "${@:3}")",
      build.c_str(), program.c_str()};
  do words.push_back(*argv);
  while (*argv++ != nullptr);
  ::execvp(words[0], const_cast<char* const*>(words.data()));
  throw Error(std::string("cannot start bash: ") + std::strerror(errno));
}

}  // namespace workbook::cli
