#ifndef KL_GRID_OPS_TD
#define KL_GRID_OPS_TD

include "KernelLaunch/Dialect/IR/KLBase.td"

def KL_GridBarrierOp : KL_BarrierOp<"grid_barrier"> {
  let summary = "Wait for every thread of the grid, and see what they wrote";
  let description = [{
    CUDA's `grid.sync()`. The launch must be `cooperative`.

    ```mlir
    kl.grid_barrier
    ```
  }];
  let assemblyFormat = "attr-dict";
}

def KL_DependencyWaitOp : KL_BarrierOp<"dependency_wait"> {
  let summary = "Wait for the kernel ahead on the stream, and see what it wrote";
  let description = [{
    CUDA's `cudaGridDependencySynchronize`. A kernel with a `programmatic` launch
    may start early, and must do this before it touches the earlier kernel's
    data. On chips that never start a kernel early it does nothing. Do not mark
    such data `llvm.noalias`, which lets its loads pass the wait.

    ```mlir
    kl.dependency_wait
    ```
  }];
  let assemblyFormat = "attr-dict";
}

def KL_DependencyTriggerOp : KL_BarrierOp<"dependency_trigger"> {
  let summary = "Let the next `programmatic` launch on the stream start";
  let description = [{
    CUDA's `cudaTriggerProgrammaticLaunchCompletion`. The next kernel may start
    once every block has done this or exited.

    ```mlir
    kl.dependency_trigger
    ```
  }];
  let assemblyFormat = "attr-dict";
}

#endif
