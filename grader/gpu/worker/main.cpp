// The process that holds the GPU. A fault spoils its context and nothing else stops an endless
// kernel, so the grader ends it and starts another.
#include <cstdlib>

#include "gpu/worker/context.hpp"

namespace workbook::gpu {
namespace {

void serve() {
  std::optional<Context> context;
  while (const auto request = receive_message(kWorkerSocket)) {
    Message reply;
    try {
      if (!context) context.emplace();
      reply = context->answer(*request);
    } catch (const DriverFailure& failure) {
      reply = {.status = failure.status, .payload = failure.cause};
    }
    send_message(kWorkerSocket, request->operation, reply.status, reply.values, reply.payload);
  }
}

}  // namespace
}  // namespace workbook::gpu

int main() {
  // Else cuBLAS could be told to round to TF32, and the ceiling would not be plain fp32.
  ::setenv("NVIDIA_TF32_OVERRIDE", "0", 1);
  workbook::gpu::serve();
}
