# The stack must not grow with each printf. The lines fit CUDA's 1 MB buffer.

LINES = 3000
ARGUMENTS = 16

print(f"""gpu.module @kernels {{
  gpu.func @count(%lines: index) kernel {{
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    scf.for %i = %c0 to %lines step %c1 {{
      gpu.printf "{" ".join(["%lld"] * ARGUMENTS)}\\n"{", %i" * ARGUMENTS}
          : {", ".join(["index"] * ARGUMENTS)}
    }}
    gpu.return
  }}
}}

func.func @main() {{
  %lines = arith.constant {LINES} : index
  %config = kl.configure grid(1) block(1)
  kl.launch @kernels::@count<<<%config>>>(%lines) : (index) -> ()
  kl.synchronize
  return
}}""")
for line in range(LINES):
    print("// OUT:", *[line] * ARGUMENTS)
