#include "support.h"

int blocks_for(int n, int block_size) { return (n + block_size - 1) / block_size; }
