// Prints the keys of a card's file for the first GPU: see docs/cards.md.
#include "atomics.cuh"
#include "cores.cuh"
#include "memory.cuh"

int main() {
  cudaDeviceProp card;
  require(cudaGetDeviceProperties(&card, 0));
  Rig rig{card.multiProcessorCount, card.maxThreadsPerMultiProcessor, card.l2CacheSize};
  rig.bytes = power_of_two_within(std::max(48 * rig.l2_bytes, 1LL << 29));
  require(cudaMalloc(&rig.memory, rig.bytes));
  require(cudaMemset(rig.memory, 0, rig.bytes));

  std::printf("title: \"%s\"\n", card.name);
  print_whole("architecture", 10 * card.major + card.minor);
  print_whole("multiprocessors", rig.multiprocessors);
  print_whole("threads", rig.threads);
  print_whole("blocks", card.maxBlocksPerMultiProcessor);
  print_whole("registers", card.regsPerMultiprocessor);
  print_whole("shared_bytes", card.sharedMemPerMultiprocessor);
  print_whole("reserved_shared_bytes", card.reservedSharedMemPerBlock);
  print_whole("l2_bytes", rig.l2_bytes);
  print_whole("bus_bits", card.memoryBusWidth);
  print_whole("memory_clock", 1000LL * attribute(cudaDevAttrMemoryClockRate));
  print_whole("rated_clock", 1000LL * attribute(cudaDevAttrClockRate));

  spin<<<rig.multiprocessors, 256>>>(500'000'000);  // Wakes the clocks.
  rig.clock = print("clock", 1 / seconds_each(2'000'000, [](long long n) { spin<<<1, 1>>>(n); }));
  measure_cores(rig);
  measure_latencies(rig);
  measure_l2(rig, "link", 1, 1024);
  measure_l2(rig, "l2", rig.full_grid(), 256);
  measure_dram(rig);
  measure_atomics(rig);
  measure_host_copies(rig);
}
