add_library(KLTarget STATIC Chip.cpp Occupancy.cpp)
