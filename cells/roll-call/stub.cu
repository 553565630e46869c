// Roll call: every thread prints one line, such as
//
//   block 1 of 2: thread (2, 0) of (3, 2)
//
// Read the lesson:  ./grade lesson roll-call
// Check your work:  ./grade check roll-call

#include <cstdio>

__global__ void roll_call() {
  // TODO: print this thread's line.
}

// The grader calls this function.
void launch_roll_call(int block_count, int width, int height) {
  // TODO: launch block_count blocks of width by height threads.
  // You need not wait for them: the grader does, after this function.
}
