#include "debug/debug_program.hpp"

#include <algorithm>
#include <utility>

#include "debug/dwarf_process.hpp"
#include "ptx/parser.hpp"
#include "storage/error.hpp"

namespace workbook::debug {

DebugProgram::DebugProgram(Toolkit toolkit, CompileRequest request)
    : toolkit_(std::move(toolkit)), request_(std::move(request)) {
  request_.unoptimised = true;
  // A kernel's build is PTX anyway, and grading may have made it already.
  request_.ptx_only = !request_.entry || request_.entry->kind != Entry::Kind::kernel;
}

const DebugModule& DebugProgram::module(std::size_t index) try {
  if (!compiled_) compiled_ = compile(toolkit_, request_);
  if (index >= compiled_->modules.size()) throw Error("the source does not compile with -G");
  std::unique_ptr<DebugModule>& module = modules_[index];
  if (!module) {
    const ModuleSource& source = compiled_->modules[index];
    module = std::make_unique<DebugModule>(source, compiled_->texts, read_dwarf(source.ptx));
  }
  return *module;
} catch (const ptx::ParseError& error) {
  throw Error(std::string("the -G build cannot be read: ") + error.what());
}

std::size_t index_of_module(const Compiled& program, const ModuleSource& source) {
  return std::ranges::find(program.modules, source.ptx, &ModuleSource::ptx) -
         program.modules.begin();
}

}  // namespace workbook::debug
