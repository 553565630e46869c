void reference(Out<float> heights, Real rise, Out<float3> points, float3 offset, int n) {
  for (int i = 0; i < n; ++i) {
    heights[i] = heights[i] + rise;
    points[i].x = points[i].x + offset.x;
    points[i].y = points[i].y + offset.y;
    points[i].z = points[i].z + offset.z;
  }
}
