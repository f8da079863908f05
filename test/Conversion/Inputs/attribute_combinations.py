"""Prints a kernel for each combination, or checks the LLVM IR made of them."""

import itertools
import re
import sys

FIELDS = {
    "launch_bounds": {
        "max_threads": 256,
        "min_blocks": 3,
        "max_cluster_blocks": 4,
        "max_registers": 64,
    },
    "amdgpu": {
        "min_flat_work_group_size": 32,
        "max_flat_work_group_size": 128,
        "min_waves_per_eu": 2,
        "max_waves_per_eu": 8,
        "num_sgpr": 48,
        "num_vgpr": 40,
    },
}


def combinations():
    fields = FIELDS["launch_bounds"] | FIELDS["amdgpu"]
    for chosen in itertools.product([False, True], repeat=len(fields)):
        given = dict(itertools.compress(fields.items(), chosen))
        if "min_blocks" not in given or "max_threads" in given:
            yield given


def print_kernels():
    print("gpu.module @kernels {")
    for index, given in enumerate(combinations()):
        attributes = []
        for name, fields in FIELDS.items():
            text = ", ".join(f"{key} = {given[key]}" for key in fields if key in given)
            if text:
                attributes.append(f"kl.{name} = #kl.{name}<{text}>")
        print(f"gpu.func @k{index}() kernel attributes {{{', '.join(attributes)}}}")
        print("{ gpu.return }")
    print("}")


def expected_for_nvvm(given):
    threads = given.get("max_threads")
    return {
        "nvvm.maxntid": threads and f"{threads},1,1",
        "nvvm.minctasm": given.get("min_blocks"),
        "nvvm.maxclusterrank": given.get("max_cluster_blocks"),
        "nvvm.maxnreg": given.get("max_registers"),
    }


def expected_for_amdgpu(given):
    fewest = given.get("min_flat_work_group_size", 1)
    most = given.get("max_flat_work_group_size", given.get("max_threads", 1024))
    waves = given.get("min_waves_per_eu")
    if "max_waves_per_eu" in given:
        waves = f"{waves or 1},{given['max_waves_per_eu']}"
    elif not waves and "min_blocks" in given:
        # Waves of 32 lanes, on four execution units.
        waves = given["min_blocks"] * most // 32 // 4
    return {
        "amdgpu-flat-work-group-size": f"{fewest},{most}",
        "amdgpu-waves-per-eu": waves,
        "amdgpu-num-sgpr": given.get("num_sgpr"),
        "amdgpu-num-vgpr": given.get("num_vgpr", given.get("max_registers")),
    }


def check(expected_for, text):
    group_of = dict(re.findall(r"^define .*@k(\d+)\(.* #(\d+)", text, re.MULTILINE))
    groups = dict(re.findall(r"^attributes #(\d+) = (.*)", text, re.MULTILINE))
    for index, given in enumerate(combinations()):
        found = dict(re.findall(r'"([^"]+)"="([^"]*)"', groups[group_of[str(index)]]))
        for name, value in expected_for(given).items():
            assert found.get(name) == (value and str(value)), (given, name, found)


if len(sys.argv) == 1:
    print_kernels()
else:
    vendors = {"nvvm": expected_for_nvvm, "amdgpu": expected_for_amdgpu}
    check(vendors[sys.argv[1]], sys.stdin.read())
