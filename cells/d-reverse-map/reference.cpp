void reference(In<int> global_index, Out<int> block, Out<int> thread, int block_size, int n) {
  const bool splits_own_index = variable("splits_own_index");  // A trap: see cell.yaml.
  for (int i = 0; i < n; ++i) {
    const int index = splits_own_index ? i : global_index[i];
    block[i] = index / block_size;
    thread[i] = index % block_size;
  }
}
