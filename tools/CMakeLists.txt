kl_add_tool(kl-compile KLCompiler)
kl_add_tool(kl-run KLExecution)
kl_add_tool(kl-opt KLCompiler MLIROptLib MLIRRegisterAllDialects
            MLIRRegisterAllExtensions MLIRRegisterAllPasses
            MLIRToLLVMIRTranslationRegistration)
