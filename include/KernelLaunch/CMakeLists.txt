set(dialect Dialect/IR/KL.td)
kl_tablegen(${dialect} Dialect/IR/KLDialect.h.inc -gen-dialect-decls -dialect=kl)
kl_tablegen(${dialect} Dialect/IR/KLDialect.cpp.inc -gen-dialect-defs -dialect=kl)
kl_tablegen(${dialect} Dialect/IR/KLTypes.h.inc -gen-typedef-decls -typedefs-dialect=kl)
kl_tablegen(${dialect} Dialect/IR/KLTypes.cpp.inc -gen-typedef-defs -typedefs-dialect=kl)
kl_tablegen(${dialect} Dialect/IR/KLAttributes.h.inc -gen-attrdef-decls -attrdefs-dialect=kl)
kl_tablegen(${dialect} Dialect/IR/KLAttributes.cpp.inc -gen-attrdef-defs -attrdefs-dialect=kl)
kl_tablegen(${dialect} Dialect/IR/KLOps.h.inc -gen-op-decls)
kl_tablegen(${dialect} Dialect/IR/KLOps.cpp.inc -gen-op-defs)
kl_tablegen(Dialect/IR/KLEnums.td Dialect/IR/KLEnums.h.inc -gen-enum-decls)
kl_tablegen(Dialect/IR/KLEnums.td Dialect/IR/KLEnums.cpp.inc -gen-enum-defs)

kl_tablegen(Dialect/Transforms/Passes.td Dialect/Transforms/Passes.h.inc
            -gen-pass-decls -name=KLTransform)
kl_tablegen(Conversion/Passes.td Conversion/Passes.h.inc
            -gen-pass-decls -name=KLConversion)
kl_tablegen(Compiler/Passes.td Compiler/Passes.h.inc
            -gen-pass-decls -name=KLCompiler)
