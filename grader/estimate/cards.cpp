#include "estimate/cards.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <string_view>

#include "course/document.hpp"
#include "process/process.hpp"
#include "storage/assets.hpp"
#include "storage/error.hpp"
#include "storage/files.hpp"
#include "text/strings.hpp"
#include "toolchain/compiler.hpp"

namespace workbook::estimate {
namespace {

constexpr std::string_view kCardFolder = "estimate/assets/cards/";
constexpr std::string_view kBenchmarkFolder = "estimate/assets/measure/";

struct CardFigure {
  std::string_view key;
  double Card::*member;
};

constexpr CardFigure kCardFigures[] = {
#define WORKBOOK_CARD_FIGURE(key) {#key, &Card::key},
#include "device/card_figures.def"
#undef WORKBOOK_CARD_FIGURE
};

/// The bounds keep a slip of the hand from costing the model its time or memory.
double read_figure(const Node& document, std::string_view key) {
  const Node& node = document.at(key);
  if (key == "architecture") return node.number(kTarget.architecture(), 999);
  if (key == "multiprocessors") return node.number(1, 1024);
  if (key == "threads") return node.number(kMaxThreadsPerBlock, 4096);
  if (key == "blocks") return node.number(1, 64);
  if (key == "registers") return node.number(kTarget.multiprocessor.registers, 1 << 20);
  if (key == "shared_bytes") return node.number(kTarget.opt_in_shared_bytes, 1 << 22);
  if (key == "l1_bytes") return node.number(4096, 1 << 22);
  if (key == "reserved_shared_bytes") return node.number(0, 4096);
  if (key == "l2_dirty_bytes") return node.number(0, 1e10);
  if (key == "l2_bytes" || key == "bus_bits") return node.number(1, 2e9);
  if (key.ends_with("clock")) return node.number(1e6, 1e11);
  if (key.ends_with("_seconds")) return node.number(1e-12, 1e-2);
  if (key.ends_with("_latency") || key.ends_with("_interval")) return node.number(1e-3, 1e5);
  return node.number(1, 1e15);
}

Card read_card(const Node& document, std::string name) {
  std::vector<std::string_view> keys = {"format", "title"};
  for (const CardFigure& figure : kCardFigures) keys.push_back(figure.key);
  document.allow_only(keys);
  Card card{std::move(name), document.at("title").text()};
  for (const CardFigure& figure : kCardFigures) {
    card.*figure.member = read_figure(document, figure.key);
  }
  return card;
}

}  // namespace

std::vector<std::string> carried_cards() {
  std::vector<std::string> names;
  for (const Asset& file : assets()) {
    if (file.path.starts_with(kCardFolder))
      names.push_back(std::filesystem::path(file.path).stem());
  }
  return names;
}

Card load_card(const std::string& name) {
  const std::string lower = lower_case(name);
  const std::vector<std::string> carried = carried_cards();
  if (std::ranges::count(carried, lower) != 0) {
    const std::string path = fmt::format("{}{}.yaml", kCardFolder, lower);
    return read_card(parse_document(std::string(asset(path)), path), lower);
  }
  std::error_code unreadable;
  if (!std::filesystem::is_regular_file(name, unreadable)) {
    throw Error(fmt::format("there is no card \"{}\": name {}, or a file that `measure-card` wrote",
                            name, join(carried, ", ")));
  }
  return read_card(read_versioned_document(name), std::filesystem::path(name).stem());
}

std::string measure_card(const Toolkit& toolkit) {
  const TemporaryFolder folder(std::filesystem::temp_directory_path());
  for (const Asset& file : assets()) {
    if (!file.path.starts_with(kBenchmarkFolder)) continue;
    write_file(folder.path() / file.path.substr(kBenchmarkFolder.size()), file.content);
  }
  const Compiled program = compile(
      toolkit,
      {.sources = {folder.path() / "measure.cu"}, .shown_as = "measure.cu", .real_runtime = true});
  if (!program.ok()) throw Error("the microbenchmarks do not compile:\n" + program.diagnostics);
  const ProcessResult run = run_process({.arguments = {program.executable}, .merge_streams = true});
  if (run.exit_status != 0) {
    const std::vector<std::string> lines = split_lines(trim(run.output));
    throw Error("the microbenchmarks failed: " + (lines.empty() ? "they crashed" : lines.back()));
  }
  std::string text = "format: 1\n" + run.output;
  try {
    read_card(parse_document(text, "the measurements"), "");
  } catch (const Error& odd) {
    throw Error(fmt::format("{}. Is other work running on the GPU?", odd.what()));
  }
  return text;
}

}  // namespace workbook::estimate
