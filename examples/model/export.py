"""Writes ResNet-18 in upstream's `gpu` dialect, an input, and PyTorch's answer."""

import argparse
import json
from pathlib import Path

import timm
import torch
from PIL import Image
from placement import place_on_device
from torch_mlir import fx, ir
from torch_mlir.passmanager import PassManager

BUFFERIZE = [
    "linalg-generalize-named-ops",
    "linalg-fold-unit-extent-dims",
    "canonicalize",
    "linalg-fuse-elementwise-ops",
    (
        "one-shot-bufferize{bufferize-function-boundaries"
        " function-boundary-type-conversion=identity-layout-map}"
    ),
    (
        "buffer-results-to-out-params"
        "{modify-public-functions hoist-static-allocs add-result-attr}"
    ),
    "canonicalize",
    "cse",
    "buffer-deallocation-pipeline",
]

# One thread for each element of an op's output, in blocks of 8 x 8 x 4.
MAP_TO_GPU = [
    "convert-linalg-to-parallel-loops",
    "canonicalize",
    "scf-parallel-loop-tiling{parallel-loop-tile-sizes=4,8,8 no-min-max-bounds}",
    "func.func(gpu-map-parallel-loops{mapping-policy=innermost-first})",
    "convert-parallel-loops-to-gpu",
    "canonicalize",
    "gpu-launch-sink-index-computations",
    "gpu-kernel-outlining",
    "func.func(gpu-async-region)",
]


def run_passes(module: ir.Module, passes: list[str]) -> None:
    PassManager.parse(f"builtin.module({','.join(passes)})").run(module.operation)


def add_main(module: ir.Module) -> None:
    driver = ir.Module.parse(Path(__file__).with_name("main.mlir").read_text())
    for name in ("getchar", "main"):
        module.body.append(ir.SymbolTable(driver.operation)[name])


def to_gpu_dialect(network: torch.nn.Module, image: torch.Tensor) -> str:
    module = fx.export_and_import(
        network, image, output_type="linalg-on-tensors", func_name="resnet18"
    )
    with module.context:
        run_passes(module, BUFFERIZE)
        place_on_device(ir.SymbolTable(module.operation)["resnet18"])
        run_passes(module, MAP_TO_GPU)
        add_main(module)
    # Text, since an older MLIR cannot read a newer one's bytecode.
    return str(module)


def load_image(network: torch.nn.Module, photo: Path | None) -> torch.Tensor:
    if photo is None:
        return torch.randn(1, 3, 224, 224, generator=torch.Generator().manual_seed(0))
    config = timm.data.resolve_model_data_config(network)
    prepare = timm.data.create_transform(**config)
    return prepare(Image.open(photo).convert("RGB")).unsqueeze(0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where to write the three files")
    parser.add_argument("--photo", type=Path, help="the input; seeded noise by default")
    options = parser.parse_args()

    network = timm.create_model("resnet18.a1_in1k", pretrained=True).eval()
    image = load_image(network, options.photo)
    with torch.no_grad():
        logits = network(image)[0].tolist()
    labels = timm.data.ImageNetInfo().label_descriptions()

    folder = options.folder
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "resnet18.mlir").write_text(to_gpu_dialect(network, image))
    (folder / "image.f32").write_bytes(image.numpy().tobytes())
    (folder / "pytorch.json").write_text(
        json.dumps({"logits": logits, "labels": labels})
    )


if __name__ == "__main__":
    main()
