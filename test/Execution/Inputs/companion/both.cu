__global__ void idle() {}

extern "C" void launch_from_cuda() { idle<<<1, 1>>>(); }
