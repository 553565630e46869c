#include "cli/program_page.hpp"

#include <utility>

#include "page/page.hpp"
#include "report/program_report.hpp"

namespace workbook::cli {

std::string page_of_run(const ProgramResult& program, const std::string& ending, page::Trace trace,
                        std::vector<debug::ThreadTrace> steps,
                        const std::vector<ModuleSource>& modules) {
  page::Page shown{.title = program.file, .plain_text = report::program_text(program, true, {})};
  shown.sections.push_back(page::program_section(program, std::move(trace), ending));
  page::Section& section = shown.sections.back();
  section.steps = std::move(steps);
  section.matrices = page::matrix_code_of(modules, section.watched.launches);
  return page::to_html(shown);
}

}  // namespace workbook::cli
