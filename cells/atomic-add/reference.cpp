void reference(In<int> scores, int pass_mark, Out<int> count, int n) {
  int passes = 0;
  for (int i = 0; i < n; ++i) passes += scores[i] >= pass_mark;
  count[0] += passes;
}
