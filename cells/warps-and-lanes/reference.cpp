void reference(Out<int> warp, Out<int> lane, int n) {
  int block_size = variable("block_size");
  int warps_per_block = (block_size + (variable("whole_warps_only") != 0 ? 0 : 31)) / 32;
  bool global_warp = variable("warp_of_global_index") != 0;
  bool global_lane = variable("lane_of_global_index") != 0;
  for (int i = 0; i < n; ++i) {
    int block = i / block_size, thread = i % block_size;
    warp[i] = global_warp ? i / 32 : block * warps_per_block + thread / 32;
    lane[i] = (global_lane ? i : thread) % 32;
  }
}
