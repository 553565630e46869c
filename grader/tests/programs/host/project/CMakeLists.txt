cmake_minimum_required(VERSION 3.22)
project(sum LANGUAGES CXX CUDA)
find_package(CUDAToolkit REQUIRED)

add_library(sum STATIC sum.cu twice.cu)
set_target_properties(sum PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
add_executable(by_cmake main.cpp)
target_link_libraries(by_cmake PRIVATE sum CUDA::cudart CUDA::cublas)
