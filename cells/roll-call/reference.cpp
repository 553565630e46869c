void reference(int block_count, int width, int height) {
  int shown_count = variable("size_for_count") != 0 ? width : block_count;
  for (int block = 0; block < block_count; ++block) {
    for (int y = 0; y < height; ++y) {
      for (int x = 0; x < width; ++x) {
        print("block %d of %d: thread (%d, %d) of (%d, %d)\n", block, shown_count, x, y, width,
              height);
      }
    }
  }
}
