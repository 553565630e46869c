// Lets the grader tell that a tensor from Python's torch.empty is unwritten.
#pragma once

namespace workbook::pytorch {

/// From now on, all of PyTorch's new CPU memory starts as poison.
void poison_new_tensors();

}  // namespace workbook::pytorch
