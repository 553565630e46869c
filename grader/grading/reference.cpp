#include "grading/reference.hpp"

#include <dlfcn.h>
#include <fmt/core.h>
#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <set>

#include "course/random.hpp"
#include "grading/crash_notice.hpp"
#include "storage/assets.hpp"
#include "storage/error.hpp"
#include "storage/files.hpp"
#include "text/strings.hpp"
#include "text/unicode.hpp"
#include "toolchain/compiler.hpp"

namespace workbook {
namespace {

std::string model_type(Scalar scalar) {
  constexpr const char* kIntegers[] = {"bool",    "int8_t",   "uint8_t", "int16_t", "uint16_t",
                                       "int32_t", "uint32_t", "int64_t", "uint64_t"};
  return is_real(scalar) ? "Real" : kIntegers[static_cast<int>(scalar)];
}

std::string reference_preamble(const Cell& cell) {
  std::string text;
  for (const char* part : {"abi", "real", "arrays"}) {
    text += asset(fmt::format("grading/assets/reference_{}.hpp", part));
  }
  std::set<std::string> defined;
  for (const Parameter& parameter : cell.parameters) {
    const ElementType& type = parameter.type;
    if (type.is_scalar() || !defined.insert(type.name).second) continue;
    text += fmt::format("struct {} {{", type.name);
    for (const Field& field : type.fields)
      text += fmt::format(" {} {};", model_type(field.scalar), field.name);
    text += " };\n";
  }
  return text;
}

std::string view_type(const Parameter& parameter) {
  return fmt::format("{}<{}>", parameter.is_output() ? "Out" : "In", parameter.type.name);
}

std::string reference_trailer(const Cell& cell) {
  std::vector<std::string> arguments;
  for (std::size_t i = 0; i < cell.parameters.size(); ++i) {
    const Parameter& parameter = cell.parameters[i];
    if (parameter.role == Parameter::Role::scratch) continue;
    arguments.push_back(fmt::format("{}(call->arguments[{}]){}", view_type(parameter), i,
                                    parameter.is_array() ? "" : "[0]"));
  }
  return fmt::format(R"(
extern "C" [[gnu::visibility("default")]] void workbook_compute(workbook::reference_abi::Call* call) {{
  workbook::reference_abi::run_guarded(call, [&] {{ reference({}); }});
}}
)",
                     join(arguments, ", "));
}

/// The layout of the struct that `reference_preamble` defines.
Expectation model_layout(const ElementType& type) {
  Expectation layout;
  std::uint32_t end = 0, widest = 1;
  for (const Field& field : type.fields) {
    const bool real = is_real(field.scalar);
    const std::uint32_t alignment = real ? alignof(reference_abi::Bounded) : size_of(field.scalar);
    const std::uint32_t start = aligned_up(end, alignment);
    layout.slots.push_back({field.offset, size_of(field.scalar), start, real});
    end = start + (real ? sizeof(reference_abi::Bounded) : alignment);
    widest = std::max(widest, alignment);
  }
  layout.model_bytes = aligned_up(end, widest);
  return layout;
}

/// Faulting in a large model page by page takes longer than computing it.
void prefer_huge_pages(void* start, std::size_t bytes) {
  constexpr std::size_t kHugePage = 2 << 20;
  if (std::align(kHugePage, kHugePage, start, bytes) != nullptr)
    madvise(start, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
}

reference_abi::Argument bind_argument(Workload& workload, std::size_t index, Coverage coverage) {
  constexpr std::uint64_t kSampleSize = 8192;
  const Parameter& parameter = workload.cell->parameters[index];
  const std::uint64_t size = workload.plan.shapes[index].elements();
  Expectation& expected = workload.expected[index] = model_layout(parameter.type);
  if (parameter.is_output()) {
    expected.model.reset(new std::byte[size * expected.model_bytes]);
    if (coverage == Coverage::all)
      prefer_huge_pages(expected.model.get(), size * expected.model_bytes);
    expected.marks.resize(size);
  }
  Bytes& input = workload.inputs[index];
  const bool sampled = coverage == Coverage::sample && size > kSampleSize;
  return {.name = parameter.name.c_str(),
          .input = input.empty() ? nullptr : reinterpret_cast<unsigned char*>(input.data()),
          .size = static_cast<std::int64_t>(size),
          .element_bytes = parameter.type.bytes,
          .slot_count = static_cast<std::uint32_t>(expected.slots.size()),
          .slots = expected.slots.data(),
          .model = expected.model.get(),
          .marks = expected.marks.data(),
          .checked = static_cast<std::int64_t>(size),
          .sample_mask = sampled ? std::bit_floor(size / kSampleSize) - 1 : 0,
          .sample_seed = workload.plan.seed,
          .accesses = 0};
}

/// The grader's side of a call.
struct ReferenceHost {
  Workload& workload;
  Random random;
  std::string problem;

  static ReferenceHost& of(void* host) { return *static_cast<ReferenceHost*>(host); }

  reference_abi::Call call(std::vector<reference_abi::Argument>& arguments) {
    return {.arguments = arguments.data(),
            .argument_count = arguments.size(),
            .grader = this,
            .variable =
                [](void* host, const char* name, double* value) {
                  const Values& values = of(host).workload.plan.values;
                  const auto found = values.find(name);
                  if (found != values.end()) *value = found->second;
                  return found != values.end();
                },
            .print = [](void* host, const char* text) { of(host).workload.printed += text; },
            .fail = [](void* host, const char* why) { of(host).problem = why; },
            .whole = [](void* host, std::int64_t low,
                        std::int64_t high) { return of(host).random.whole(low, high); },
            .real = [](void* host, double low,
                       double high) { return of(host).random.real(low, high); }};
  }
};

}  // namespace

std::string reference_signature(const Cell& cell) {
  std::vector<std::string> parameters;
  for (const Parameter& parameter : cell.parameters) {
    if (parameter.role == Parameter::Role::scratch) continue;
    const bool real = parameter.is_variable() && is_real(parameter.type.fields[0].scalar);
    const std::string value_type = real ? "Real" : parameter.type.name;
    parameters.push_back((parameter.is_array() ? view_type(parameter) : value_type) + " " +
                         parameter.name);
  }
  return fmt::format("void reference({})", join(parameters, ", "));
}

Reference::Reference(const Cell& cell) {
  std::filesystem::path built;
  try {
    built = compile_host_library(cell.reference, cell.include_dirs, reference_preamble(cell),
                                 reference_trailer(cell));
  } catch (const CourseFault& fault) {
    throw CourseFault(fmt::format("{}\n{} must define: {}", trim(fault.cause()),
                                  shown_path(cell.reference), reference_signature(cell)));
  }
  void* library = nullptr;
  run_course_code(shown_path(cell.reference) + " fails as it is loaded: ", 0,
                  [&] { library = dlopen(built.c_str(), RTLD_NOW | RTLD_LOCAL); });
  if (library == nullptr)
    throw Error(fmt::format("{} cannot be loaded: {}", shown_path(cell.reference), dlerror()));
  library_.reset(library, dlclose);
  prepare_ = reinterpret_cast<Function>(dlsym(library, "workbook_prepare"));
  compute_ = reinterpret_cast<Function>(dlsym(library, "workbook_compute"));
}

void Reference::complete(Workload& workload, Coverage coverage) const {
  const std::size_t count = workload.cell->parameters.size();
  workload.expected.resize(count);
  std::vector<reference_abi::Argument> arguments;
  arguments.reserve(count);
  for (std::size_t i = 0; i < count; ++i) arguments.push_back(bind_argument(workload, i, coverage));

  ReferenceHost host{workload, Random(derive_seed(workload.plan.seed, "prepare"))};
  reference_abi::Call call = host.call(arguments);
  const std::string failure =
      fmt::format("{} fails in case \"{}\": ", shown_path(workload.cell->reference),
                  workload.plan.source->name);
  run_course_code(failure, workload.plan.bytes, [&] {
    prepare_(&call);
    if (host.problem.empty()) compute_(&call);
  });
  if (!host.problem.empty()) throw CourseFault(failure + host.problem);
  for (std::size_t i = 0; i < count; ++i) {
    workload.expected[i].checked = arguments[i].checked;
    workload.work += arguments[i].accesses;
  }
}

}  // namespace workbook
