// One at a time: add to *count the number of scores that are at least pass_mark.
//
// The grader launches at least n threads. *count does not start at 0.
//
// Read the lesson:  ./grade lesson atomic-add
// Check your work:  ./grade check atomic-add

__global__ void count_passes(const int* scores, int pass_mark, int* count, int n) {
  // TODO: test this thread's score, and count it so that no other thread's count is lost.
}
