void reference(In<int> scores, Out<int> ranks, int n, int group_size) {
  for (int i = 0; i < n; ++i) {
    int first = i - i % group_size;
    int higher = 0;
    for (int j = first; j < first + group_size && j < n; ++j) higher += scores[j] > scores[i];
    ranks[i] = higher;
  }
}
