#!/usr/bin/env bash
# What `make demo` runs. It needs our tools and LLVM's on the PATH.
set -euo pipefail
cd "$(dirname "$0")"
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

echo "== The launch in softmax.mlir"
grep --after-context=2 'kl.configure' softmax.mlir
echo
echo "== The host code that it becomes"
kl-opt softmax.mlir --convert-kl-to-runtime |
  sed '/^  gpu.module/,/^  }/d' |
  mlir-translate --mlir-to-llvmir |
  sed --quiet '/^define.*@softmax(/,/^}/p'
echo

echo "== A row softmax built on shuffles"
kl-run softmax.mlir
echo

echo "== A matmul that upstream's passes made from linalg"
mlir-opt matmul.mlir -o "$work/matmul.mlir" \
  --convert-linalg-to-parallel-loops \
  --scf-parallel-loop-tiling='parallel-loop-tile-sizes=16,16' --canonicalize \
  --gpu-map-parallel-loops --convert-parallel-loops-to-gpu
kl-run "$work/matmul.mlir"
kl-compile "$work/matmul.mlir" --target=sm_90 -o "$work/matmul.o"
echo "Compiled for sm_90, it needs only these from libcudart:"
llvm-nm --undefined-only --just-symbol-name "$work/matmul.o" | grep cuda | xargs | fmt
