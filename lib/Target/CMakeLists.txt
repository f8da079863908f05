add_library(KLTarget STATIC Chip.cpp)
