"""Finds the CUDA pieces in NVIDIA's wheels, which the `cuda` extra installs."""

from importlib.util import find_spec

from . import _native


def add_wheels() -> None:
    namespace = find_spec("nvidia")
    for folder in (namespace and namespace.submodule_search_locations) or ():
        _native.add_cuda_root(f"{folder}/cu13")
