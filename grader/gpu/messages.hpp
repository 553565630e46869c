// What the grader and its GPU worker say to each other: a request, then its reply.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace workbook::gpu {

/// Each with the values of its request, and after the arrow those of its reply. What
/// follows a semicolon is the payload.
enum class Operation : std::uint32_t {
  open,           ///< -> compute capability, driver version, memory, whether it has gaps,
                  ///< and concurrent managed access; the card's name
  reset,          ///< Frees every mapping and module.
  map,            ///< bytes -> address, bytes mapped
  unmap,          ///< address
  write,          ///< to; the bytes
  read,           ///< from, bytes -> ; the bytes
  inspect,        ///< As `read`, but never timed.
  copy,           ///< to, from, bytes
  fill,           ///< to, byte, bytes
  poison,         ///< to, word, words; never timed
  load,           ///< ; the PTX -> module
  find_kernel,    ///< module; symbol -> kernel
  find_variable,  ///< module; symbol -> address, bytes
  launch,         ///< See LaunchValue; each argument after its size -> the sizes of the first two
                  ///< texts; what it printed, its failed assertions, and why it failed
  encode_tensor_map,  ///< ; a TensorMap -> ; its encoding
  move_tensor_map,    ///< address; an encoding -> ; the new one
  start_timing,
  stop_timing,  ///< -> nanoseconds
  multiply,     ///< a, b, c, m, k, n, MatmulKind; the toolkit's folder -> whether cuBLAS is there
};

enum LaunchValue {
  kKernel,
  kGrid,
  kBlock = kGrid + 3,
  kCluster = kBlock + 3,  ///< Zeros for none.
  kSharedBytes = kCluster + 3,
  kOptsIn,  ///< To more shared memory than the default limit.
  kCooperative,
};

/// The driver's result codes that we act on, and two of our own.
enum class Status : std::int32_t {
  worker_lost = -2,
  no_driver = -1,
  success = 0,
  invalid_value = 1,
  out_of_memory = 2,
  stub_driver = 34,
  no_device = 100,
  invalid_ptx = 218,
  ptx_too_new = 222,
  illegal_address = 700,
  out_of_resources = 701,
  launch_timeout = 702,
  assertion_failed = 710,
  stack_error = 714,
  illegal_instruction = 715,
  misaligned_address = 716,
  invalid_address_space = 717,
  invalid_pc = 718,
  launch_failed = 719,
  cooperative_too_large = 720,
  not_supported = 801,
  invalid_cluster_size = 912,
};

using Values = std::array<std::uint64_t, kCooperative + 1>;

struct Message {
  Operation operation = Operation::open;
  Status status = Status::success;
  Values values{};
  std::string payload;  ///< In a reply that failed, the cause.
};

template <typename T>
std::string payload_of(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

template <typename T>
T value_in(const std::string& payload) {
  T value{};
  payload.copy(reinterpret_cast<char*>(&value), sizeof value);
  return value;
}

constexpr int kWorkerSocket = 3;

/// False if the other side has gone.
bool send_message(int socket, Operation operation, Status status, const Values& values,
                  std::string_view payload);
/// Nothing if the other side has gone.
std::optional<Message> receive_message(int socket);

}  // namespace workbook::gpu
