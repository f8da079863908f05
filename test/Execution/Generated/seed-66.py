# A random program agrees with the same computation in host loops.
# CHIPS: sm_90 gfx942

from generated import print_test

print_test(seed=66)
