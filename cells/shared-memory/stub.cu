// A block cooperates: ranks[i] is how many scores in the group of scores[i] are higher than it.
//
// The scores come in groups of group_size, which is at most 1024. The last group may be short.
//
// Read the lesson:  ./grade lesson shared-memory
// Check your work:  ./grade check shared-memory

__global__ void rank_in_group(const int* scores, int* ranks, int n) {
  // TODO: copy the group to shared memory, wait, then count the higher scores.
}

// The grader calls this function. scores and ranks are already in the GPU's memory.
void launch_rank(const int* scores, int* ranks, int n, int group_size) {
  // TODO: launch a block for each group, with enough dynamic shared memory.
}
