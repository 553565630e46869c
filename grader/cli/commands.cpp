#include "cli/command.hpp"

namespace workbook::cli {

#define WORKBOOK_COMMAND(name) Command name##_command();
#include "cli/commands.def"
#undef WORKBOOK_COMMAND

std::vector<Command> all_commands() {
  return {
#define WORKBOOK_COMMAND(name) name##_command(),
#include "cli/commands.def"
#undef WORKBOOK_COMMAND
  };
}

}  // namespace workbook::cli
