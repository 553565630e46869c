void reference(In<uchar3> image, In<float> weights, Out<unsigned char> mask, int width,
               int height) {
  for (int i = 0; i < width * height; ++i) {
    const Real light = weights[0] * image[i].x + weights[1] * image[i].y + weights[2] * image[i].z;
    mask[i] = light > 128 ? 255 : 0;
  }
}
