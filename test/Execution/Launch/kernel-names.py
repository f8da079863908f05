# Any MLIR symbol can name a kernel, and a name may be used in several modules.

NAMES = ["a-b", "a.b", "a_b", "a b", "a$b", "9lives", "größe", "%d", "main", "_"]
NAMES += ["WARP_SZ", "printf", "cudaLaunchKernel", "llvm.trap", "x" * 2000]
MODULES = ["first", "second.module"]

for m, module in enumerate(MODULES):
    print(f'gpu.module @"{module}" {{')
    print(f"""func.func @module_number() -> i32 {{
      %number = arith.constant {m} : i32
      return %number : i32
    }}""")
    for n, name in enumerate(NAMES):
        print(f"""gpu.func @"{name}"() kernel {{
          %module = func.call @module_number() : () -> i32
          gpu.printf "module %d, kernel {n}\\n", %module : i32
          gpu.return
        }}""")
    print("}")

print("func.func @main() {\n%config = kl.configure grid(1) block(1)")
for m, module in enumerate(MODULES):
    for n, name in enumerate(NAMES):
        print(f'kl.launch @"{module}"::@"{name}"<<<%config>>>() : () -> ()')
        print(f"kl.synchronize\n// OUT: module {m}, kernel {n}")
print("return\n}")
