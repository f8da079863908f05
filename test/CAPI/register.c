// Adds our dialect and passes to MLIR's own C API; api.test runs it.

#include "KernelLaunch-c/Registration.h"
#include "mlir-c/Pass.h"

#include <stdio.h>

static void print(MlirStringRef text, void *user) {
  fwrite(text.data, 1, text.length, stdout);
}

int main(void) {
  MlirContext context = mlirContextCreate();
  mlirDialectHandleRegisterDialect(mlirGetDialectHandle__kl__(), context);
  mlirRegisterKLPasses();
  MlirModule module = mlirModuleCreateParse(
      context, mlirStringRefCreateFromCString(
                   "%config = kl.configure grid(1) block(2048)"));
  mlirOperationPrint(mlirModuleGetOperation(module), print, NULL);
  fflush(stdout);

  MlirPassManager passes = mlirPassManagerCreate(context);
  mlirOpPassManagerAddPipeline(
      mlirPassManagerGetAsOpPassManager(passes),
      mlirStringRefCreateFromCString("kl-check-target"), print, NULL);
  printf("passed %d\n", mlirLogicalResultIsSuccess(mlirPassManagerRunOnOp(
                            passes, mlirModuleGetOperation(module))));
  mlirPassManagerDestroy(passes);
  mlirModuleDestroy(module);
  mlirContextDestroy(context);
  return 0;
}
