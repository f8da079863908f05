// The calls that choose a device, or ask about it.

#include "Calls.h"
#include "MemoryChecks.h"

using namespace klsim;

static bool isDevice(int number) {
  return static_cast<unsigned>(number) < getSettings().devices;
}

Status klsim::getDeviceCount(int *count) {
  *count = static_cast<int>(getSettings().devices);
  return Status::Success;
}

Status klsim::getDevice(int *number) {
  *number = static_cast<int>(HostThread::get().device);
  return Status::Success;
}

Status klsim::setDevice(int number) {
  if (!isDevice(number))
    return Status::InvalidDevice;
  HostThread::get().device = number;
  return Status::Success;
}

Status klsim::enablePeerAccess(int peer, unsigned) {
  if (!isDevice(peer))
    return Status::InvalidDevice;
  allowPeerAccess(HostThread::get().device, peer);
  return Status::Success;
}

static Status getAttribute(int *value, int attribute, int device, bool isHIP) {
  if (!isDevice(device))
    return Status::InvalidDevice;
  const Chip &chip = getCurrentChip();
  struct Answer {
    int cuda;
    int hip;
    int64_t value;
  };
  const Answer answers[] = {
      {1, 56, chip.maxBlockThreads},
      {8, 74, chip.defaultSharedBytes},
      {10, 87, chip.waveSize},
      {16, 63, multiprocessors},
      {39, 57, chip.residentThreads},
      {75, 23, chip.version / (isHIP ? 1000 : 10)},
      {76, 61, (isHIP ? chip.version / 100 : chip.version) % 10},
      {95, 10, /*cooperative launch*/ 1},
      {97, 75, chip.maxSharedBytes}};
  for (const Answer &answer : answers)
    if ((isHIP ? answer.hip : answer.cuda) == attribute) {
      *value = static_cast<int>(answer.value);
      return Status::Success;
    }
  return Status::InvalidValue;
}

Status klsim::getCUDAAttribute(int *value, int attribute, int device) {
  return getAttribute(value, attribute, device, /*isHIP=*/false);
}

Status klsim::getHIPAttribute(int *value, int attribute, int device) {
  return getAttribute(value, attribute, device, /*isHIP=*/true);
}
