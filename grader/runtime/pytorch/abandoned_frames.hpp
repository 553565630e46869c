// A crash leaves a function's frames behind, and their guards never put back what they had set.
#pragma once

#include <c10/core/AutogradState.h>
#include <c10/cuda/CUDAStream.h>
#include <pybind11/pybind11.h>

#include <array>
#include <cstring>
#include <new>

namespace workbook::pytorch {

class ThreadState {
 public:
  void restore() {
    if (PyGILState_Check() == 0) PyEval_RestoreThread(python_);
    c10::AutogradState::set_tls_state(autograd_);
    c10::WarningUtils::set_warning_handler(warnings_);
    c10::cuda::setCurrentCUDAStream(stream_);
    // pybind11 aborts unless its frames end in order. Making ours again puts it on top, and its old
    // bytes give it back its parent.
    std::array<std::byte, sizeof frame_> bytes{};
    std::memcpy(bytes.data(), static_cast<void*>(&frame_), bytes.size());
    new (&frame_) pybind11::detail::loader_life_support;
    std::memcpy(static_cast<void*>(&frame_), bytes.data(), bytes.size());
  }

 private:
  PyThreadState* python_ = PyThreadState_Get();
  c10::AutogradState autograd_ = c10::AutogradState::get_tls_state();
  c10::WarningHandler* warnings_ = c10::WarningUtils::get_warning_handler();
  c10::cuda::CUDAStream stream_ = c10::cuda::getCurrentCUDAStream();
  pybind11::detail::loader_life_support frame_;
};

}  // namespace workbook::pytorch
