#include "toolchain/parallel_passes.hpp"

#include <array>
#include <future>
#include <map>

#include "process/parallel.hpp"
#include "text/strings.hpp"

namespace workbook {
namespace {

/// The shell commands that `nvcc --dryrun` prints, in its order.
enum Phase {
  preprocess_host,
  cudafe,
  preprocess_device,
  cicc,
  fatbinary,
  compile_host,
  phase_count
};

struct NvccPlan {
  std::map<std::string, std::string> environment;
  std::vector<std::string> phases;

  bool is_known() const {
    constexpr std::array<std::string_view, phase_count> kTelltales = {
        " -E ", " --gen_module_id_file ", " -E ", " --module_id_file_name \"", "fatbinary", " -c "};
    if (phases.size() != phase_count) return false;
    for (std::size_t i = 0; i < phases.size(); ++i) {
      if (phases[i].find(kTelltales[i]) == std::string::npos) return false;
    }
    return true;
  }

  std::string module_id_file() const {
    const std::string& phase = phases[cicc];
    const std::size_t start = phase.find('"', phase.find(" --module_id_file_name ")) + 1;
    return phase.substr(start, phase.find('"', start) - start);
  }
};

NvccPlan plan_of(const BuildDirectory& directory, std::vector<std::string> nvcc) {
  nvcc.emplace_back("--dryrun");
  NvccPlan plan;
  for (const std::string& line : split_lines(directory.run(nvcc).output)) {
    if (!line.starts_with("#$ ")) return {};
    const std::string text = line.substr(3);
    const std::size_t equals = text.find('=');
    if (equals < text.find(' ')) {
      plan.environment[text.substr(0, equals)] = text.substr(equals + 1);
    } else if (!text.starts_with("ptxas ")) {  // For 9.0 it checks the PTX, as the grader does.
      plan.phases.push_back(text);
    }
  }
  return plan;
}

}  // namespace

bool has_room_for_two_passes() {
  // The memory that the host pass or the device pass can need, as for Thrust.
  constexpr std::uint64_t kPassBytes = std::uint64_t{700} << 20;
  return allowed_jobs(kPassBytes) > 1;
}

bool preprocess_passes(const BuildDirectory& directory, const std::vector<std::string>& nvcc) {
  const NvccPlan plan = plan_of(directory, nvcc);
  if (!plan.is_known()) return false;
  const auto succeeds = [&](const std::string& command) {
    return directory.run({"/bin/sh", "-c", command}, plan.environment).exit_status == 0;
  };
  std::future<bool> device =
      std::async(std::launch::async, succeeds, plan.phases[preprocess_device] + " -dD -dI");
  const bool host = succeeds(plan.phases[preprocess_host]);
  return device.get() && host;
}

ProcessResult run_device_pass(const BuildDirectory& directory, const std::vector<std::string>& nvcc,
                              const std::string& module_id) {
  const NvccPlan plan = plan_of(directory, nvcc);
  if (!plan.is_known()) return {.exit_status = 1};
  write_file(directory.path(plan.module_id_file()), module_id);
  return directory.run(
      {"/bin/sh", "-c", plan.phases[preprocess_device] + " && " + plan.phases[cicc]},
      plan.environment);
}

ProcessResult run_passes_in_parallel(const BuildDirectory& directory,
                                     const std::vector<std::string>& nvcc,
                                     const std::function<void()>& with_ptx) {
  const NvccPlan plan = plan_of(directory, nvcc);
  if (!plan.is_known()) return directory.run(nvcc);
  const std::vector<std::string>& phases = plan.phases;
  const auto run = [&](const std::vector<std::string>& commands) {
    return directory.run({"/bin/sh", "-c", join(commands, " && ")}, plan.environment);
  };

  // All that cicc takes from cudafe++ is a module id, which it can work out for itself.
  const std::string id_file = plan.module_id_file(), own_id_file = id_file + ".device";
  const std::string cicc_alone =
      replace_all(phases[cicc], " --module_id_file_name \"" + id_file,
                  " --gen_module_id_file --module_id_file_name \"" + own_id_file);
  std::future<ProcessResult> device_pass = std::async(std::launch::async, [&] {
    return run({phases[preprocess_device], cicc_alone});
  });
  ProcessResult host = run({phases[preprocess_host], phases[cudafe]});
  const ProcessResult device = device_pass.get();
  if (host.exit_status != 0) return host;

  ProcessResult rest = device;
  if (device.exit_status == 0) {
    // The ids differ when the file defines nothing external for both to derive one from.
    const bool agree = exists(directory.path(own_id_file)) &&
                       directory.read_output(id_file) == directory.read_output(own_id_file);
    std::future<void> beside =
        agree ? std::async(std::launch::async, with_ptx) : std::future<void>();
    rest = run({agree ? "true" : phases[cicc], phases[fatbinary], phases[compile_host]});
    if (agree) {
      beside.get();
      rest.output.insert(0, device.output);
    }
  }
  rest.output.insert(0, host.output);
  return rest;
}

}  // namespace workbook
