# CUDA's __shfl_*_sync, compiled by clang, gives the model's values.
# CHIPS: sm_90
# NEEDS: cuda

import os

from clang_shuffles import print_program
from shuffle_cases import operands_for

root = os.environ.get("CUDA_ROOT")
print_program(
    prelude="",
    call=lambda mode: f"__shfl_{mode}_sync(~0u, ".replace("_idx", ""),
    # The oldest chip, so that gpu-check can build the same IR for all.
    flags=["-x", "cuda", "--offload-arch=sm_75"] + [f"--cuda-path={root}"] * bool(root),
    operands=operands_for(32),
)
