#include "gpu/worker/context.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstring>

#include "device/cluster.hpp"
#include "storage/descriptor.hpp"

namespace workbook::gpu {
namespace {

/// Collects what the driver writes to a standard stream: device printf, and failed assertions.
class Capture {
 public:
  explicit Capture(std::FILE* stream)
      : stream_(stream), file_(::memfd_create("printed", 0)), saved_(::dup(::fileno(stream))) {
    ::dup2(file_.get(), ::fileno(stream_));
  }
  ~Capture() { ::dup2(saved_.get(), ::fileno(stream_)); }

  std::string text() const {
    std::fflush(stream_);
    const auto written = static_cast<std::size_t>(::lseek(file_.get(), 0, SEEK_END));
    std::string text(std::min(written, kMaxPrintedBytes), '\0');
    text.resize(std::max<ssize_t>(::pread(file_.get(), text.data(), text.size(), 0), 0));
    return text;
  }

 private:
  std::FILE* stream_;
  Descriptor file_, saved_;
};

std::vector<void*> argument_pointers(std::string& packed) {
  std::vector<void*> pointers;
  for (std::size_t at = 0; at < packed.size();) {
    std::uint64_t bytes = 0;
    std::memcpy(&bytes, &packed[at], sizeof bytes);
    pointers.push_back(&packed[at + sizeof bytes]);
    at += sizeof bytes + bytes;
  }
  return pointers;
}

}  // namespace

Context::Context() {
  driver_.init(0);
  Handle context = 0;
  driver_.retain_context(&context, 0);
  driver_.set_context(context);
  driver_.set_limit(ContextLimit::printf_bytes, kMaxPrintedBytes);
  memory_.emplace(driver_);
}

Message Context::answer(const Message& request) {
  const Values& given = request.values;
  const std::string& payload = request.payload;
  Message reply;
  switch (request.operation) {
    case Operation::open:
      return describe_card();
    case Operation::reset:
      reset();
      return reply;
    case Operation::map:
      std::tie(reply.values[0], reply.values[1]) = memory_->map(given[0]);
      return reply;
    case Operation::unmap:
      memory_->unmap(given[0]);
      return reply;
    case Operation::write:
      return perform([&] { driver_.write(given[0], payload.data(), payload.size()); });
    case Operation::read:
      reply.payload.resize(given[1]);
      perform([&] { driver_.read(reply.payload.data(), given[0], given[1]); });
      return reply;
    case Operation::inspect:
      reply.payload.resize(given[1]);
      driver_.read(reply.payload.data(), given[0], given[1]);
      return reply;
    case Operation::copy:
      return perform([&] { driver_.copy(given[0], given[1], given[2]); });
    case Operation::fill:
      return perform([&] { driver_.fill(given[0], given[1], given[2]); });
    case Operation::poison:
      driver_.fill_words(given[0], given[1], given[2]);
      driver_.synchronize();
      return reply;
    case Operation::load:
      return load(payload);
    case Operation::find_kernel:
      return find_kernel(given[0], payload);
    case Operation::find_variable:
      return find_variable(given[0], payload);
    case Operation::launch:
      return launch(request);
    case Operation::encode_tensor_map:
      return encode_tensor_map(payload);
    case Operation::move_tensor_map:
      return move_tensor_map(payload, given[0]);
    case Operation::start_timing:
      if (!stopwatch_) stopwatch_.emplace(driver_);
      stopwatch_->start();
      return reply;
    case Operation::stop_timing:
      reply.values[0] = stopwatch_ ? stopwatch_->stop() : 0;
      return reply;
    case Operation::multiply:
      return multiply(request);
  }
  throw DriverFailure{Status::invalid_value, "the GPU worker is not of this grader's version"};
}

Message Context::describe_card() const {
  char name[256] = {};
  int version = 0;
  std::size_t memory_bytes = 0;
  driver_.device_name(name, sizeof name - 1, 0);
  driver_.version(&version);
  driver_.device_memory(&memory_bytes, 0);
  const std::uint64_t capability =
      10 * driver_.attribute(DeviceAttribute::major) + driver_.attribute(DeviceAttribute::minor);
  const bool shares_managed = driver_.attribute(DeviceAttribute::concurrent_managed_access) != 0;
  return {.values = {capability, static_cast<std::uint64_t>(version), memory_bytes,
                     memory_->has_gaps(), shares_managed},
          .payload = name};
}

void Context::reset() {
  if (stopwatch_) stopwatch_->stop();
  memory_->clear();
  for (const Handle module : std::exchange(modules_, {})) driver_.unload(module);
}

Message Context::load(const std::string& ptx) {
  char log[4096] = {};
  JitOption options[] = {JitOption::error_log, JitOption::error_log_bytes};
  void* settings[] = {log, reinterpret_cast<void*>(sizeof log - 1)};
  Handle module = 0;
  const Status status = driver_.load.attempt(&module, ptx.c_str(), 2, options, settings);
  if (status != Status::success && log[0] != '\0') throw DriverFailure{status, log};
  driver_.library.check(status, "loading the kernels");
  modules_.push_back(module);
  return {.values = {module}};
}

Message Context::find_kernel(Handle module, const std::string& symbol) const {
  Handle kernel = 0;
  driver_.find_kernel(&kernel, module, symbol.c_str());
  return {.values = {kernel}};
}

Message Context::find_variable(Handle module, const std::string& symbol) const {
  Address address = 0;
  std::size_t bytes = 0;
  driver_.find_variable(&address, &bytes, module, symbol.c_str());
  return {.values = {address, bytes}};
}

Message Context::launch(const Message& request) {
  const Values& v = request.values;
  std::string packed = request.payload;
  std::vector<void*> arguments = argument_pointers(packed);
  const auto shape = [&](LaunchValue first) {
    return std::array{static_cast<unsigned>(v[first]), static_cast<unsigned>(v[first + 1]),
                      static_cast<unsigned>(v[first + 2])};
  };
  const std::array cluster = shape(kCluster);
  std::vector<LaunchAttribute> attributes;
  if (v[kCooperative] != 0) attributes.push_back({LaunchAttribute::Id::cooperative, {1}});
  if (cluster[0] != 0)
    attributes.push_back({LaunchAttribute::Id::cluster, {cluster[0], cluster[1], cluster[2]}});
  const LaunchConfig config{.grid = shape(kGrid),
                            .block = shape(kBlock),
                            .shared_bytes = static_cast<unsigned>(v[kSharedBytes]),
                            .attributes = attributes.data(),
                            .attribute_count = static_cast<unsigned>(attributes.size())};

  const Capture printed(stdout), asserted(stderr);
  Message reply;
  std::string cause;
  try {
    if (v[kOptsIn] != 0) {
      driver_.set_kernel_attribute(v[kKernel], KernelAttribute::max_dynamic_shared,
                                   static_cast<int>(v[kSharedBytes]));
    }
    // The grader has seen to it that the program asked for this.
    if (cluster[0] * cluster[1] * cluster[2] > kPortableClusterBlocks)
      driver_.set_kernel_attribute(v[kKernel], KernelAttribute::non_portable_clusters, 1);
    perform([&] { driver_.launch(&config, v[kKernel], arguments.data(), nullptr); });
  } catch (const DriverFailure& failure) {
    reply.status = failure.status;
    cause = failure.cause;
  }
  const std::string output = printed.text(), errors = asserted.text();
  reply.values = {output.size(), errors.size()};
  reply.payload = output + errors + cause;
  return reply;
}

Message Context::encode_tensor_map(const std::string& description) const {
  const auto map = value_in<TensorMap>(description);
  std::array<unsigned, kMaxTensorRank> box{}, element_strides{};
  std::ranges::copy(map.box, box.begin());
  std::ranges::copy(map.element_strides, element_strides.begin());
  alignas(kTensorMapBytes) EncodedTensorMap bytes{};
  driver_.encode_tensor_map(&bytes, static_cast<int>(map.element), map.rank, map.address,
                            map.sizes.data(), map.strides.data(), box.data(),
                            element_strides.data(), /*interleave=*/0, static_cast<int>(map.swizzle),
                            map.l2_promotion, static_cast<int>(map.fills_nan));
  return {.payload = payload_of(bytes)};
}

Message Context::move_tensor_map(const std::string& encoded, Address address) const {
  alignas(kTensorMapBytes) auto bytes = value_in<EncodedTensorMap>(encoded);
  driver_.move_tensor_map(&bytes, address);
  return {.payload = payload_of(bytes)};
}

Message Context::multiply(const Message& request) {
  const Values& v = request.values;
  if (!cublas_) cublas_ = Cublas::open(request.payload);
  if (cublas_)
    perform([&] {
      cublas_->multiply(v[0], v[1], v[2], v[3], v[4], v[5], static_cast<MatmulKind>(v[6]));
    });
  return {.values = {cublas_.has_value()}};
}

Message Context::perform(const std::function<void()>& queue) {
  if (stopwatch_ && stopwatch_->running()) {
    stopwatch_->time(queue);
  } else {
    queue();
    driver_.synchronize();
  }
  return {};
}

}  // namespace workbook::gpu
