// Loads and unloads two libraries, while two objects stay linked in.

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

void run_one(void);
void run_two(void);

static void *load(const char *path) {
  void *library = dlopen(path, RTLD_NOW | RTLD_GLOBAL);
  if (!library) {
    puts(dlerror());
    exit(1);
  }
  return library;
}

static int hasDevice;

static void run(void *library, const char *name) {
  void (*function)(void) = (void (*)(void))dlsym(library, name);
  if (hasDevice)
    function();
}

int main(void) {
  hasDevice = !getenv("NO_DEVICE");
  void *three = load("./libthree.so");
  void *four = load("./libfour.so");
  run(three, "run_three");
  run(four, "run_four");
  dlclose(three);
  puts(dlopen("./libthree.so", RTLD_NOW | RTLD_NOLOAD) ? "kept" : "unloaded");
  run(four, "run_four");
  three = load("./libthree.so");
  run(three, "run_three");
  dlclose(four);
  if (hasDevice) {
    run_one();
    run_two();
  }
  // One library is still loaded at exit.
  puts("done");
  return 0;
}
