#include "greeting.h"

int main(void) {
  greet(7);
  return 0;
}
