#include "toolchain/halves.hpp"

#include <array>
#include <future>
#include <map>

#include "text/strings.hpp"

namespace workbook {
namespace {

/// The shell commands that `nvcc --dryrun` prints, in its order.
enum Step { preprocess_host, cudafe, preprocess_device, cicc, fatbinary, compile_host, step_count };

struct NvccPlan {
  std::map<std::string, std::string> environment;
  std::vector<std::string> steps;

  bool is_known() const {
    constexpr std::array<std::string_view, step_count> kMarks = {
        " -E ", " --gen_module_id_file ", " -E ", " --module_id_file_name \"", "fatbinary", " -c "};
    if (steps.size() != step_count) return false;
    for (std::size_t i = 0; i < steps.size(); ++i) {
      if (steps[i].find(kMarks[i]) == std::string::npos) return false;
    }
    return true;
  }

  std::string module_id_file() const {
    const std::string& step = steps[cicc];
    const std::size_t start = step.find('"', step.find(" --module_id_file_name ")) + 1;
    return step.substr(start, step.find('"', start) - start);
  }
};

NvccPlan plan_of(const Workshop& workshop, std::vector<std::string> nvcc) {
  nvcc.emplace_back("--dryrun");
  NvccPlan plan;
  for (const std::string& line : split_lines(workshop.run(nvcc).output)) {
    if (!line.starts_with("#$ ")) return {};
    const std::string text = line.substr(3);
    const std::size_t equals = text.find('=');
    if (equals < text.find(' ')) {
      plan.environment[text.substr(0, equals)] = text.substr(equals + 1);
    } else {
      plan.steps.push_back(text);
    }
  }
  return plan;
}

}  // namespace

ProcessResult run_in_halves(const Workshop& workshop, const std::vector<std::string>& nvcc) {
  const NvccPlan plan = plan_of(workshop, nvcc);
  if (!plan.is_known()) return workshop.run(nvcc);
  const std::vector<std::string>& steps = plan.steps;
  const auto run = [&](const std::vector<std::string>& commands) {
    return workshop.run({"/bin/sh", "-c", join(commands, " && ")}, plan.environment);
  };

  // All that cicc takes from cudafe++ is a module id, which it can work out for itself.
  const std::string id_file = plan.module_id_file(), own_id_file = "device-" + id_file;
  const std::string cicc_alone =
      replace_all(steps[cicc], " --module_id_file_name \"",
                  " --gen_module_id_file --module_id_file_name \"device-");
  std::future<ProcessResult> device_half = std::async(std::launch::async, [&] {
    return run({steps[preprocess_device], cicc_alone});
  });
  ProcessResult host = run({steps[preprocess_host], steps[cudafe]});
  const ProcessResult device = device_half.get();
  if (host.exit_status != 0) return host;

  ProcessResult rest = device;
  if (device.exit_status == 0) {
    // The ids differ when the file defines nothing external for both to derive one from.
    const bool agree = exists(workshop.path(own_id_file)) &&
                       workshop.product(id_file) == workshop.product(own_id_file);
    rest = run({agree ? "true" : steps[cicc], steps[fatbinary], steps[compile_host]});
    if (agree) rest.output.insert(0, device.output);
  }
  rest.output.insert(0, host.output);
  return rest;
}

}  // namespace workbook
