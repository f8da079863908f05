# Range analysis must not assume the portable limit of 8 blocks.
# CHIPS: sm_90 gfx1250
# GPUS: sm_90 sm_100

from cluster_ids import print_program
from program import CHIP

# AMD has four bits for each dim.
LONGEST = 16 if CHIP.startswith("sm_") else 15

print_program(
    [
        ((4, 2, 2), (8, 2, 2), "attribute"),
        ((LONGEST, 1, 1), (2 * LONGEST, 1, 1), "literal"),
        ((1, LONGEST, 1), (1, LONGEST, 1), "run time"),
        ((LONGEST, 1, 1), (LONGEST, 1, 1), "upstream"),
    ]
)
