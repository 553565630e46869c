void reference(In<int> scores, Out<int> ranks, int n, int group_size) {
  bool padded = variable("pads_with_zeros") != 0, ties = variable("counts_ties") != 0;
  for (int first = 0; first < n; first += group_size) {
    int end = min(first + group_size, n);
    for (int i = first; i < end; ++i) {
      if (!ranks.wanted(i)) continue;
      int own = scores[i];
      int higher = padded && own < 0 ? first + group_size - end : 0;
      for (int j = first; j < end; ++j) higher += ties ? scores[j] >= own : scores[j] > own;
      ranks[i] = higher;
    }
  }
}
