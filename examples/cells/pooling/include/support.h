#pragma once

int blocks_for(int n, int block_size);
