// Blur an image: replace each pixel by the average of the square around it.
//
// The grader launches blocks of 32 x 8 threads that cover the image.
//
// Read the lesson:  ./grade lesson blur
// Check your work:  ./grade check blur

__global__ void blur(const unsigned char* in, unsigned char* out, int width, int height,
                     int radius) {
  // TODO: average the part of this thread's window that lies in the image. Round down.
}
