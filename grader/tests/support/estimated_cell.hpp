// A result with made-up estimates, for the tests of what prints them.
#pragma once

#include <string>

#include "grading/result.hpp"

namespace workbook::testing {

inline LaunchRecord estimated_launch(const std::string& kernel, std::uint32_t blocks,
                                     double seconds) {
  return {.kernel = kernel,
          .grid = {blocks},
          .block = {32, 8},
          .estimate = Estimate{.card = "h100",
                               .seconds = seconds,
                               .limit = Limit::dram,
                               .uses = {{Limit::dram, 0.9}, {Limit::issue, 0.2}, {Limit::fp64, 0}},
                               .lines = {{{"a.cu", 3}, 0.75}, {{"a.cu", 2}, 0.25}},
                               .advice = {"Let neighbouring threads write neighbouring elements."},
                               .registers = 72,
                               .spill_store_bytes = 16,
                               .spill_load_bytes = 24,
                               .occupancy = 0.375,
                               .occupancy_limit = "registers",
                               .waves = 2.5,
                               .flops = 1e7,
                               .dram_bytes = 1e8,
                               .peak_flops = 5e13,
                               .peak_dram_bytes = 2e12,
                               .sampled_blocks = 8}};
}

/// Its answer takes 200 µs, and the model answer 50. `comment` ends its costliest line.
inline CellResult estimated_cell(const std::string& comment = "") {
  return {
      .id = "scale",
      .file = "a.cu",
      .verdict = Verdict::pass,
      .profile = CellProfile{
          .card = "h100",
          .variables = {{"n", 1 << 24}},
          .answer = {estimated_launch("scale", 4096, 200e-6)},
          .model = {estimated_launch("model_scale", 4096, 50e-6)},
          .listings = {{"scale",
                        {{{"a.cu", 2}, {"ld.global.f32 %f1, [%rd1]"}, {"0010 LDG.E R0, [R2]"}},
                         {{"a.cu", 3}, {"st.global.f32 [%rd2], %f1"}, {"0020 STG.E [R4], R0"}}}}},
          .sources = {{"a.cu", "{\n  float v = in[i];\n  out[i * 32] = v;" + comment + "\n}\n"}}}};
}

}  // namespace workbook::testing
