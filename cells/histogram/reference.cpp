void reference(In<unsigned char> bytes, Out<int> bins, int n) {
  for (int bin = 0; bin < 256; ++bin) bins[bin] = 0;
  for (int i = 0; i < n; ++i) bins[bytes[i]] += 1;
}
