void reference(Out<int> warp, Out<int> lane, int n) {
  int block_size = variable("block_size");
  int warps_begun = 0;
  for (int i = 0; i < n; ++i) {
    int place = i % block_size % 32;
    if (place == 0) ++warps_begun;
    warp[i] = warps_begun - 1;
    lane[i] = place;
  }
}
