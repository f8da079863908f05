#ifndef KL_COMPILER_PASSES_TD
#define KL_COMPILER_PASSES_TD

include "mlir/Pass/PassBase.td"

def KLEmbedImagesPass : Pass<"kl-embed-images", "::mlir::ModuleOp"> {
  let summary = "Compile each `gpu.module` into the image that host code registers";
  let description = [{
    Runs after `convert-kl-to-runtime`. Lowers each module for every chip unless
    it is lowered already, compiles it to a fat binary or offload bundle, defines
    the image's symbol with that, and erases the module. Large host constants
    become strings of bytes, which `mlir-translate` and `llc` handle far faster.
  }];
  let options = [
    ListOption<"targets", "target", "std::string",
               "Chips of one vendor; sm_90 if absent">,
    Option<"embed", "embed", "::mlir::kl::Embed", "::mlir::kl::Embed::Default",
           "What an NVIDIA image holds", "::mlir::kl::getEmbedValues()">,
    ListOption<"deviceLibraries", "link-bitcode", "std::string",
               "Bitcode files that define what device code only declares">,
    Option<"relocatable", "rdc", "bool", "false",
           "Make relocatable device code, for nvcc -dlink">,
    Option<"noOptimize", "no-optimize", "bool", "false",
           "Run LLVM's passes and none of ours">,
    Option<"noCache", "no-cache", "bool", "false", "Compile everything afresh">];
}

#endif
