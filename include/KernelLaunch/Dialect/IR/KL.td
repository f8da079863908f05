// The whole `kl` dialect.

#ifndef KL_TD
#define KL_TD

include "KernelLaunch/Dialect/IR/KLAttributes.td"
include "KernelLaunch/Dialect/IR/LaunchOps.td"
include "KernelLaunch/Dialect/IR/StreamOps.td"
include "KernelLaunch/Dialect/IR/MemoryOps.td"
include "KernelLaunch/Dialect/IR/WarpOps.td"
include "KernelLaunch/Dialect/IR/ClusterOps.td"
include "KernelLaunch/Dialect/IR/GridOps.td"

#endif
