#include "toolchain/sass.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <utility>

#include "device/target.hpp"
#include "ptx/async_copy.hpp"
#include "storage/installation.hpp"
#include "text/strings.hpp"
#include "toolchain/build_directory.hpp"
#include "toolchain/cache.hpp"
#include "toolchain/installed.hpp"
#include "toolchain/ptxas.hpp"

namespace workbook {
namespace {

/// ptxas lies beside nvcc, or on PATH. The text goes to a file, since it can be very long.
constexpr const char* kDisassembly =
    R"(PATH="$0:$PATH" ptxas -arch="$2" -lineinfo -w module.ptx -o module.cubin &&)"
    R"( exec "$1" -c -gi module.cubin > module.sass)";

/// ptxas takes cp.async only from PTX that says it is for a card that has it.
std::string ptx_for_card(std::string_view ptx, int architecture) {
  constexpr int kFirstWithAsyncCopy = 80;
  if (architecture < kFirstWithAsyncCopy) return ptx::with_plain_copies(ptx);
  return replace_all(ptx, fmt::format("\n.target sm_{}", kTarget.architecture()),
                     fmt::format("\n.target sm_{}", kFirstWithAsyncCopy));
}

/// Empty unless both marks are there.
std::string_view text_between(std::string_view text, std::string_view open,
                              std::string_view close) {
  const std::size_t start = text.find(open);
  if (start == std::string_view::npos) return {};
  text.remove_prefix(start + open.size());
  const std::size_t end = text.find(close);
  return end == std::string_view::npos ? std::string_view() : text.substr(0, end);
}

class SassReader {
 public:
  void read(std::string_view line) {
    if (line.starts_with(".section")) {
      end_function();
      symbol_ = text_between(line, ".text.", ",");
    } else if (line.starts_with("//## File \"")) {
      if (!std::exchange(in_line_notes_, true)) lines_.clear();
      const std::string number(line.substr(line.find(", line ") + std::size(", line")));
      lines_.push_back({std::string(text_between(line, "\"", "\"")), std::atoi(number.c_str())});
    } else if (line.starts_with("/*")) {
      read_instruction(line);
    } else if (line.ends_with(':')) {
      // A routine of the compiler's, as for division, has no lines, and must inherit none.
      if (line.starts_with('$')) lines_.clear();
      waiting_labels_.emplace_back(line.substr(0, line.size() - 1));
    }
  }

  Sass finish() && {
    end_function();
    return std::move(sass_);
  }

 private:
  void read_instruction(std::string_view line) {
    in_line_notes_ = false;
    const std::string address(text_between(line, "/*", "*/"));
    for (const std::string& label : std::exchange(waiting_labels_, {})) addresses_[label] = address;
    code_.push_back(
        {address + " " + join(split_words(text_between(line, "*/", ";")), " "), lines_});
  }

  void end_function() {
    for (SassInstruction& instruction : code_) {
      const std::string label(text_between(instruction.text, "`(", ")"));
      if (label.empty()) continue;
      const auto found = addresses_.find(label);
      instruction.text = replace_all(instruction.text, "`(" + label + ")",
                                     found == addresses_.end() ? label : "0x" + found->second);
    }
    while (!code_.empty() && is_padding(code_.back().text)) code_.pop_back();
    if (!symbol_.empty()) sass_.functions[symbol_] = std::move(code_);
    code_.clear();
    lines_.clear();
    addresses_.clear();
    waiting_labels_.clear();
  }

  /// A function ends with a branch to itself and a run of NOPs, which never run.
  static bool is_padding(const std::string& text) {
    const std::string address = text.substr(0, text.find(' '));
    return text == address + " NOP" || text == address + " BRA 0x" + address;
  }

  Sass sass_;
  std::string symbol_;
  std::vector<SassInstruction> code_;
  std::vector<SourceLine> lines_;
  bool in_line_notes_ = false;
  std::vector<std::string> waiting_labels_;
  std::map<std::string, std::string> addresses_;  ///< By label.
};

}  // namespace

std::optional<std::filesystem::path> find_nvdisasm(const Toolkit& toolkit) {
  for (const std::filesystem::path& folder :
       {toolkit.nvcc.parent_path(), running_program().parent_path() / "tools"}) {
    if (auto found = find_program(folder / "nvdisasm")) return found;
  }
  const std::vector<std::filesystem::path> others = programs_on_path("nvdisasm");
  if (others.empty()) return std::nullopt;
  return absolute(others.front());
}

Sass parse_sass(std::string_view text) {
  SassReader reader;
  for (const std::string& line : split_lines(text)) reader.read(trim(line));
  return std::move(reader).finish();
}

Sass disassemble(const Toolkit& toolkit, const std::filesystem::path& nvdisasm,
                 std::string_view ptx, int architecture) {
  const std::string input = ptx_for_card(ptx, architecture);
  const std::string card = gpu_for(input, architecture);
  const CacheEntry cached({kDisassembly, program_identity(toolkit.nvcc), toolkit.version,
                           program_identity(nvdisasm), card, input});
  if (const std::optional<std::string> text = cached.read("sass")) return parse_sass(*text);

  const BuildDirectory directory({}, {}, "");
  write_file(directory.path("module.ptx"), input);
  const ProcessResult result =
      directory.run({"/bin/sh", "-c", kDisassembly, toolkit.nvcc.parent_path(), nvdisasm, card});
  if (result.exit_status != 0) {
    const std::string_view words = trim(result.output);
    return {.problem = fmt::format("There is no SASS for {}, since ptxas or nvdisasm {}.", card,
                                   result.timed_out ? "took too long"
                                   : words.empty()  ? "failed"
                                                    : "said: " + split_lines(words).front())};
  }
  const std::string text = directory.read_output("module.sass");
  cached.write("sass", text);
  return parse_sass(text);
}

}  // namespace workbook
