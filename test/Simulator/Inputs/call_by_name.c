// Calls the function that the argument names.

#include <dlfcn.h>

int main(int argc, char **argv) {
  void *function = argc == 2 ? dlsym(dlopen(0, RTLD_NOW), argv[1]) : 0;
  if (!function)
    return 2;
  ((void (*)(void))function)();
  return 0;
}
