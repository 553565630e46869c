void reference(In<int> global_index, Out<int> block, Out<int> thread, int block_size, int n) {
  for (int i = 0; i < n; ++i) {
    block[i] = global_index[i] / block_size;
    thread[i] = global_index[i] % block_size;
  }
}
