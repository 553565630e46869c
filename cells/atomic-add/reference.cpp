void reference(In<int> scores, int pass_mark, Out<int> count, int n) {
  int passes = 0;
  for (int i = 0; i < n; ++i) passes += scores[i] >= pass_mark;
  if (variable("forgets_count") != 0) count[0] = 0;
  count[0] += passes;
}
