#include "KernelLaunch/Dialect/IR/KernelABI.h"
#include "mlir/AsmParser/AsmParser.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Target/LLVMIR/TypeToLLVM.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/TargetParser/Triple.h"

#include <gtest/gtest.h>

using namespace mlir;
using namespace mlir::kl;

namespace {
struct KernelABI : testing::Test {
  KernelABI() { context.loadDialect<KLDialect>(); }

  /// One letter for each parameter of a kernel with these arguments.
  std::string layOut(const std::string &arguments) {
    auto module =
        parseSourceString<ModuleOp>("gpu.module @m { gpu.func @k(" + arguments +
                                        ") kernel { gpu.return } }",
                                    &context);
    Kernel kernel =
        getKernels(cast<gpu::GPUModuleOp>(module->getBody()->front())).front();
    FailureOr<KernelParameters> parameters =
        getParameters(kernel, [&] { return kernel->emitError(); });
    bytes = getParameterBytes(*parameters);
    std::string letters;
    for (const KernelParameter &parameter : *parameters)
      letters += "vbapons"[llvm::to_underlying(parameter.source)];
    return letters;
  }

  MLIRContext context;
  int64_t bytes = 0;
};
} // namespace

TEST_F(KernelABI, MemRefIsItsPointerAndWhatItsTypeLeavesOpen) {
  EXPECT_EQ(layOut("%a: memref<4x8xf32>"), "p");
  EXPECT_EQ(layOut("%a: memref<f32>"), "p");
  EXPECT_EQ(layOut("%a: memref<?x?xf32>"), "pnn");
  EXPECT_EQ(layOut("%a: memref<?x4xf32, strided<[?, 1], offset: ?>>"), "pnos");
  EXPECT_EQ(layOut("%a: memref<4x4xf32, strided<[8, 2], offset: 3>>"), "p");
}

TEST_F(KernelABI, ParametersAreAlignedAsInC) {
  EXPECT_EQ(layOut("%a: i8, %b: f64, %c: i16"), "vvv");
  EXPECT_EQ(bytes, 18);
  EXPECT_EQ(layOut("%a: i8, %b: !llvm.ptr {llvm.byval = !llvm.struct<packed "
                   "(i64, i64)>, llvm.align = 8 : i64}, %c: !llvm.ptr"),
            "vbv");
  EXPECT_EQ(bytes, 32);
}

TEST_F(KernelABI, StorageIsLLVMs) {
  llvm::LLVMContext llvmContext;
  LLVM::TypeToLLVMIRTranslator translator(llvmContext);
  for (const char *triple : {"x86_64-linux-gnu", "nvptx64-nvidia-cuda"}) {
    llvm::DataLayout layout(llvm::Triple(triple).computeDataLayout());
    for (const char *text :
         {"i1", "i8", "i24", "i48", "i128", "bf16", "f64", "!llvm.ptr",
          "vector<3xi16>", "vector<3xf32>", "vector<12xi1>", "vector<8xf32>",
          "!llvm.array<3 x i16>", "!llvm.struct<(i8, f64, i16)>",
          "!llvm.struct<packed (i8, f64)>",
          "!llvm.struct<(i8, array<2 x struct<(i32, i8)>>)>"}) {
      SCOPED_TRACE(std::string(triple) + " " + text);
      Type type = parseType(text, &context);
      llvm::Type *lowered = translator.translateType(type);
      Storage storage = getStorage(type).value_or(Storage());
      EXPECT_EQ(storage.bytes,
                layout.getTypeAllocSize(lowered).getFixedValue());
      EXPECT_EQ(storage.alignment, layout.getABITypeAlign(lowered).value());
    }
  }
}
