# Every cluster index, with the size fixed on the kernel or given at the launch.
# CHIPS: sm_90 gfx1250
# GPUS: sm_90 sm_100 sm_120

from cluster_ids import print_program

print_program(
    [
        ((2, 1, 1), (6, 1, 1), "attribute"),
        ((2, 2, 2), (4, 2, 6), "attribute"),
        ((1, 3, 2), (2, 6, 4), "literal"),
        ((4, 1, 2), (8, 3, 2), "run time"),
        ((2, 2, 1), (4, 4, 1), "upstream"),
    ]
)
