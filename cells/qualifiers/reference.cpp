Real to_fahrenheit(Real celsius) { return celsius * 9 / 5 + 32; }

void reference(In<float> celsius, Out<float> fahrenheit, Real limit_celsius, int n) {
  for (int i = 0; i < n; ++i) fahrenheit[i] = to_fahrenheit(min(celsius[i], limit_celsius));
}
