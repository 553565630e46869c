// Tries look_back alone, in one warp. Include it after look_back.

// The `stalled` tiles just before `tile` post their own sums, and never get further. All earlier
// ones post their sums so far. `sums` has what each posts, and then the own sum of `tile`.
__global__ void stalled_tiles(const int* sums, Slot* slots, int* before, int tile, int stalled) {
  for (int other = threadIdx.x; other < tile; other += 32) {
    slots[other].publish({other < tile - stalled ? kSumSoFar : kOwnSum, sums[other]});
  }
  if (threadIdx.x == 0) slots[tile].publish({kNothing, 0});
  __syncwarp();
  before[threadIdx.x] = look_back(slots, tile, sums[tile]);
}
