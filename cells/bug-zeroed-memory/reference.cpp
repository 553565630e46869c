void reference(In<int> votes, Out<int> totals, int n, int candidates) {
  for (int candidate = 0; candidate < candidates; ++candidate) totals[candidate] = 0;
  for (int i = 0; i < n; ++i) totals[votes[i]] += 1;
}
