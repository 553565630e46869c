void reference(int block_count, int width, int height) {
  for (int block = 0; block < block_count; ++block) {
    for (int y = 0; y < height; ++y) {
      for (int x = 0; x < width; ++x) {
        print("block %d of %d: thread (%d, %d) of (%d, %d)\n", block, block_count, x, y, width,
              height);
      }
    }
  }
}
