#ifndef KL_ATTRIBUTES_TD
#define KL_ATTRIBUTES_TD

include "KernelLaunch/Dialect/IR/KLBase.td"

class KL_Attr<string name, string attrMnemonic> : AttrDef<KL_Dialect, name> {
  let mnemonic = attrMnemonic;
  let genVerifyDecl = 1;
}

class KL_Count<string summary>
    : OptionalParameter<"std::optional<int32_t>", summary>;

def KL_ClusterDimsAttr : KL_Attr<"ClusterDims", "cluster_dims"> {
  let summary = "The cluster size of every launch of a kernel";
  let description = [{
    CUDA's `__cluster_dims__`. A missing dim is 1.

    ```mlir
    attributes {kl.cluster_dims = #kl.cluster_dims<2, 2>}
    ```

    Constraints: (C1) one to three dims; (C2) each is positive.
  }];
  let parameters = (ins ArrayRefParameter<"int32_t", "x, y and z">:$sizes);
  let assemblyFormat = "`<` $sizes `>`";
  let extraClassDeclaration = "::mlir::kl::Dims getDims() const;";
}

def KL_LaunchBoundsAttr : KL_Attr<"LaunchBounds", "launch_bounds"> {
  let summary = "Promises about launches that let the assembler budget registers";
  let description = [{
    CUDA's `__launch_bounds__` and `__maxnreg__`, for both vendors.

    ```mlir
    attributes {kl.launch_bounds = #kl.launch_bounds<max_threads = 256, min_blocks = 2>}
    ```

    Constraints: (C1) at least one bound; (C2) each is positive; (C3)
    `min_blocks` needs `max_threads`, without which it has no effect.
  }];
  let parameters = (ins
    KL_Count<"the most threads in a block">:$max_threads,
    KL_Count<"blocks that should fit one multiprocessor at once">:$min_blocks,
    KL_Count<"the most blocks in a cluster">:$max_cluster_blocks,
    KL_Count<"the most 32-bit registers for one thread">:$max_registers);
  let assemblyFormat = "`<` struct(params) `>`";
}

def KL_AMDGPUAttr : KL_Attr<"AMDGPU", "amdgpu"> {
  let summary = "Tuning for AMD chips";
  let description = [{
    clang's `amdgpu_flat_work_group_size`, `amdgpu_waves_per_eu`,
    `amdgpu_num_sgpr` and `amdgpu_num_vgpr`. It has no effect on NVIDIA. On AMD,
    each field takes the place of what `#kl.launch_bounds` implies for it.

    ```mlir
    attributes {kl.amdgpu = #kl.amdgpu<max_flat_work_group_size = 256, min_waves_per_eu = 2>}
    ```

    Constraints: (C1) at least one field; (C2) each is positive; (C3) no minimum
    is above its maximum.
  }];
  let parameters = (ins
    KL_Count<"the fewest threads in a block">:$min_flat_work_group_size,
    KL_Count<"the most threads in a block">:$max_flat_work_group_size,
    KL_Count<"waves that should fit one execution unit">:$min_waves_per_eu,
    KL_Count<"the most waves worth fitting one execution unit">:$max_waves_per_eu,
    KL_Count<"the most scalar registers">:$num_sgpr,
    KL_Count<"the most vector registers">:$num_vgpr);
  let assemblyFormat = "`<` struct(params) `>`";
}

#endif
