#include "grading/listing.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "device/module_info.hpp"
#include "ptx/parser.hpp"
#include "ptx/reach.hpp"
#include "text/strings.hpp"
#include "toolchain/sass.hpp"

namespace workbook {
namespace {

using CodeByLine = std::map<SourceLine, LineCode>;

/// On one line, without its semicolon.
std::string instruction_text(std::string_view ptx, const ptx::Instruction& instruction) {
  const std::string_view rest = ptx.substr(instruction.offset);
  return join(split_words(rest.substr(0, rest.find(';'))), " ");
}

/// By the instruction that each stands before. The parser keeps their names only in the text.
std::map<std::uint32_t, std::string> branch_labels(std::string_view ptx,
                                                   const ptx::Function& function) {
  std::map<std::uint32_t, std::string> labels;
  for (const ptx::Instruction& instruction : function.instructions) {
    if (instruction.opcode != "bra" || instruction.operands.size() != 1 ||
        instruction.operands[0].kind != ptx::Operand::Kind::label) {
      continue;
    }
    const std::string label = split_words(instruction_text(ptx, instruction)).back() + ":";
    std::string& here = labels[instruction.operands[0].index];
    if (here.find(label) == std::string::npos) here += (here.empty() ? "" : " ") + label;
  }
  return labels;
}

void add_ptx(CodeByLine& code, const ModuleSource& source, const ptx::Module& module,
             const ptx::Function& function) {
  const std::map<std::uint32_t, std::string> labels = branch_labels(source.ptx, function);
  for (std::uint32_t i = 0; i < function.instructions.size(); ++i) {
    const ptx::Instruction& instruction = function.instructions[i];
    if (instruction.offset == 0) continue;
    std::vector<std::string>& ptx =
        code[student_line(module, source.files, instruction.location)].ptx;
    if (const auto label = labels.find(i); label != labels.end()) ptx.push_back(label->second);
    ptx.push_back(instruction_text(source.ptx, instruction));
  }
}

/// As `student_line` does for PTX.
SourceLine student_line_of(const SassInstruction& instruction, const ModuleSource& source) {
  for (const SourceLine& where : instruction.lines) {
    if (source.files.empty()) return where;
    if (const auto own = source.files.find(where.file); own != source.files.end())
      return {own->second, where.line};
  }
  return {};
}

KernelListing list_kernel(const ModuleSource& source, const ptx::Module& module,
                          std::uint32_t kernel, const Sass& sass) {
  CodeByLine code;
  for (const std::uint32_t reached : ptx::reach_of(module, kernel).functions) {
    const ptx::Function& function = module.functions[reached];
    add_ptx(code, source, module, function);
    const auto machine_code = sass.functions.find(function.symbol);
    if (machine_code == sass.functions.end()) continue;
    for (const SassInstruction& instruction : machine_code->second)
      code[student_line_of(instruction, source)].sass.push_back(instruction.text);
  }
  KernelListing listing{.kernel = source_name(module.functions[kernel].symbol),
                        .why_no_sass = sass.problem};
  for (auto& [where, line] : code) {
    line.where = where;
    listing.lines.push_back(std::move(line));
  }
  std::stable_partition(listing.lines.begin(), listing.lines.end(),
                        [](const LineCode& line) { return line.where.line != 0; });
  return listing;
}

}  // namespace

std::vector<KernelListing> list_kernels(const Toolkit& toolkit,
                                        const std::vector<ModuleSource>& modules,
                                        const std::vector<LaunchRecord>& launches,
                                        int architecture) {
  return list_kernels(toolkit, modules, launches, architecture, find_nvdisasm(toolkit));
}

std::vector<KernelListing> list_kernels(const Toolkit& toolkit,
                                        const std::vector<ModuleSource>& modules,
                                        const std::vector<LaunchRecord>& launches, int architecture,
                                        const std::optional<std::filesystem::path>& nvdisasm) {
  std::set<std::string> launched;
  for (const LaunchRecord& launch : launches) launched.insert(launch.kernel);
  std::vector<KernelListing> listings;
  for (const ModuleSource& source : modules) {
    ptx::Module module;
    try {
      module = ptx::parse(source.ptx);
    } catch (const ptx::ParseError&) {
      continue;  // The simulator could not load it either, and has said why.
    }
    std::optional<Sass> sass;
    for (std::uint32_t i = 0; i < module.functions.size(); ++i) {
      const ptx::Function& function = module.functions[i];
      if (!function.kernel || !function.defined || !launched.contains(source_name(function.symbol)))
        continue;
      if (!sass) {
        sass = nvdisasm ? disassemble(toolkit, *nvdisasm, source.ptx, architecture)
                        : Sass{.problem = kHowToGetNvdisasm};
      }
      listings.push_back(list_kernel(source, module, i, *sass));
    }
  }
  return listings;
}

}  // namespace workbook
