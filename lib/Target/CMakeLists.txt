add_library(KLTarget STATIC Chip.cpp Occupancy.cpp)
# For outside projects, since all our static libraries use this one.
target_link_options(KLTarget INTERFACE ${KL_SANITIZER_LINK_OPTIONS})
