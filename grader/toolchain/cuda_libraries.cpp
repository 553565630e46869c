#include "toolchain/cuda_libraries.hpp"

namespace workbook {
namespace {

constexpr CudaLibrary kCudaLibraries[] = {
    {"a CUDA runtime call", "cuda", "cuda_egl_interop.h", ""},
    {"a CUDA runtime call", "__cuda", "cuda_gl_interop.h", ""},
    {"the CUDA driver API", "cu", "cuda.h", "cuda"},
    {"cuBLASLt", "cublasLt", "cublasLt", "cublasLt"},
    {"cuBLAS", "cublas", "cublas", "cublas"},
    {"cuDNN", "cudnn", "cudnn", "cudnn"},
    {"cuFFT", "cufft", "cufft", "cufft"},
    {"cuRAND", "curand", "curand", "curand"},
    {"cuSOLVER", "cusolver", "cusolver", "cusolver"},
    {"cuSPARSE", "cusparse", "cusparse", "cusparse"},
    {"NCCL", "nccl", "nccl.h", "nccl"},
    {"NPP", "nppi", "nppi", "nppc"},
    {"NPP", "npp", "npp.h", "nppc"},
    {"NVML", "nvml", "nvml.h", "nvidia-ml"},
    {"NVRTC", "nvrtc", "nvrtc.h", "nvrtc"},
    {"NVTX", "nvtx", "nvToolsExt", "nvToolsExt"},
    {"NVTX", "nvtx", "nvtx3/", "nvToolsExt"},
    {"nvJPEG", "nvjpeg", "nvjpeg.h", "nvjpeg"},
};

}  // namespace

const CudaLibrary* library_with_function(std::string_view function) {
  // NVIDIA's libraries have C functions. One with a parameter list is the student's own, such as
  // cudaCheck(int).
  if (function.find('(') != std::string_view::npos) return nullptr;
  for (const CudaLibrary& library : kCudaLibraries) {
    if (!function.starts_with(library.function_prefix)) continue;
    const std::string_view rest = function.substr(library.function_prefix.size());
    if (!rest.empty() && rest[0] >= 'A' && rest[0] <= 'Z') return &library;
  }
  return nullptr;
}

const CudaLibrary* library_with_header(std::string_view header) {
  for (const CudaLibrary& library : kCudaLibraries) {
    if (header.starts_with(library.header_prefix)) return &library;
  }
  return nullptr;
}

}  // namespace workbook
