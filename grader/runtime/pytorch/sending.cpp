#include "sending.hpp"

#include <c10/cuda/CUDAStream.h>

#include "attached.hpp"

namespace workbook::pytorch {

void send(Message message, const std::uint64_t (&arguments)[4]) {
  const int error = runtime::workbook_send(static_cast<std::uint64_t>(message), arguments);
  TORCH_CHECK(error == cudaSuccess, "CUDA error: ", cudaGetErrorString(cudaError_t(error)));
}

void move_bytes(Message message, const Region& region, Reach reach) {
  send(message, {region.on_device(reach.start), reach.start, reach.end - reach.start,
                 word_of(c10::cuda::getCurrentCUDAStream().stream())});
}

}  // namespace workbook::pytorch
