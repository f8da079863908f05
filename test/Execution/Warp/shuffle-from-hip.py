# HIP's __shfl*, compiled by clang, gives the model's values. It does not take the
# lane operand modulo 32, so the two agree only from 0 to 31.
# CHIPS: gfx942 gfx1100
# NEEDS: hip-headers

import os
from pathlib import Path

from clang_shuffles import print_program
from program import CHIP, WAVE

root = os.environ.get("ROCM_PATH", "/usr")
headers = Path(root).glob("include/hip/amd_detail/amd_*_functions.h")
print_program(
    prelude="#include <hip/hip_runtime.h>",
    call=lambda mode: f"__shfl_{mode}(".replace("_idx", ""),
    flags=[
        *("-x", "hip", f"--offload-arch={CHIP}", f"--rocm-path={root}", "-nogpulib"),
        # Older headers expect a macro that clang no longer defines.
        f"-D__AMDGCN_WAVEFRONT_SIZE={WAVE}",
    ],
    operands=range(32),
    # HIP 5.2's __shfl does not take the lane modulo the width, as later ones do.
    idx_wraps=not any("= src_lane + (self" in path.read_text() for path in headers),
)
