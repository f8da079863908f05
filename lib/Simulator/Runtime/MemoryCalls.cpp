#include "Calls.h"
#include "HostChecks.h"
#include "MemoryChecks.h"
#include "Report.h"

#include <cstring>

using namespace klsim;

static BufferPtr allocateBuffer(Buffer::Kind kind, void **memory, size_t bytes,
                                unsigned device) {
  BufferPtr buffer =
      Heap::get().allocate(kind, bytes, device, HostThread::get().site);
  *memory = buffer ? buffer->start : nullptr;
  return buffer;
}

static Status allocateNow(Buffer::Kind kind, void **memory, size_t bytes) {
  return allocateBuffer(kind, memory, bytes, HostThread::get().device)
             ? Status::Success
             : Status::OutOfMemory;
}

Status klsim::allocate(void **memory, size_t bytes) {
  return allocateNow(Buffer::Kind::Device, memory, bytes);
}

Status klsim::allocateHostShared(void **memory, size_t bytes) {
  return allocateNow(Buffer::Kind::HostShared, memory, bytes);
}

Status klsim::allocateOnStream(void **memory, size_t bytes,
                               StreamHandle *handle) {
  return onStream(handle, [&](Stream &stream) {
    BufferPtr buffer =
        allocateBuffer(Buffer::Kind::Device, memory, bytes, stream.device);
    if (!buffer)
      return Status::OutOfMemory;
    buffer->allocatedBy = Timeline::get().enqueue(
        stream, describeCall("allocation",
                             [](const Work &) { return Status::Success; }));
    return Status::Success;
  });
}

Status klsim::registerHostMemory(void *memory, size_t bytes, unsigned) {
  BufferPtr buffer =
      Heap::get().adopt(Buffer::Kind::Registered, static_cast<char *>(memory),
                        bytes, "registered host memory");
  return buffer ? Status::Success : Status::InvalidValue;
}

Status klsim::getDevicePointer(void **mapped, void *memory, unsigned) {
  *mapped = memory;
  return Heap::get().find(memory) ? Status::Success : Status::InvalidValue;
}

/// Claims the buffer at `memory` for freeing. Null if that is a mistake.
static BufferPtr requestRelease(void *memory) {
  BufferPtr buffer = Heap::get().find(memory);
  bool isStart = buffer && buffer->start == memory &&
                 buffer->kind != Buffer::Kind::Variable;
  const Site *site = HostThread::get().site;
  if (isStart && !buffer->isFreeRequested.exchange(true)) {
    buffer->freedAt = site;
    return buffer;
  }
  if (!areChecksOn)
    return nullptr;
  Timeline::get().drain();
  report(site, isStart ? "double free" : "free of what was not allocated",
         {buffer ? "at " + buffer->locate(static_cast<char *>(memory))
                 : "the address is in no device buffer"});
}

Status klsim::release(void *memory) {
  if (!memory)
    return Status::Success;
  BufferPtr buffer = requestRelease(memory);
  if (!buffer)
    return Status::InvalidValue;
  Timeline &timeline = Timeline::get();
  unsigned device = HostThread::get().device;
  timeline.wait(timeline.markDevice(device));
  // As work, so that it takes turns with what other devices are running.
  Stream &stream = *timeline.findStream(nullptr, device);
  timeline.enqueue(stream, describeCall("release", [buffer](const Work &) {
                     Heap::get().release(buffer, /*lingers=*/areChecksOn);
                     return Status::Success;
                   }));
  timeline.wait(timeline.mark(stream));
  return timeline.getFault(device);
}

Status klsim::releaseOnStream(void *memory, StreamHandle *handle) {
  return onStream(handle, [&](Stream &stream) {
    if (BufferPtr found = Heap::get().find(memory);
        found && found->hostCanAccess())
      return Status::InvalidValue;
    BufferPtr buffer = memory ? requestRelease(memory) : nullptr;
    if (!buffer)
      return memory ? Status::InvalidValue : Status::Success;
    Timeline::get().enqueue(
        stream, describeCall("release", [buffer](const Work &self) {
          if (areChecksOn && self.mayOverlap)
            MemoryChecker(&self).checkRelease(*buffer);
          Heap::get().release(buffer, /*lingers=*/areChecksOn);
          return Status::Success;
        }));
    return Status::Success;
  });
}

namespace {
/// One end of a copy or fill. Without a buffer, it is ordinary host memory.
struct End {
  explicit End(const void *address)
      : address(static_cast<char *>(const_cast<void *>(address))),
        buffer(Heap::get().find(address)) {}

  /// With checks on, the work itself reports this, in its place in the order.
  bool isRefused(size_t bytes) const {
    return !address ||
           (!areChecksOn && buffer && !buffer->holds(address, bytes));
  }

  void check(const Work &work, size_t bytes, Site::Flag flag) const {
    if (buffer && areChecksOn)
      MemoryChecker(&work).check(*buffer, {address, bytes, flag, work.site});
  }

  char *address;
  BufferPtr buffer;
};
} // namespace

Status klsim::copyOnStream(void *target, const void *source, size_t bytes, int,
                           StreamHandle *handle) {
  if (isCapturing(handle))
    return capture(handle, "copy", [=](StreamHandle *stream) {
      return copyOnStream(target, source, bytes, 0, stream);
    });
  return onStream(handle, [&](Stream &stream) {
    End to(target);
    End from(source);
    if (bytes == 0)
      return Status::Success;
    if (to.isRefused(bytes) || from.isRefused(bytes))
      return Status::InvalidValue;
    if (!from.buffer && areChecksOn)
      checkCopySource(from.address, bytes, HostThread::get().site, stream);
    // As the runtimes do, read ordinary memory before returning.
    std::shared_ptr<const std::vector<char>> staged;
    if (!from.buffer && to.buffer)
      staged = std::make_shared<std::vector<char>>(from.address,
                                                   from.address + bytes);
    Timeline &timeline = Timeline::get();
    uint32_t serial = timeline.enqueue(
        stream, describeCall("copy", [=](const Work &self) {
          from.check(self, bytes, Site::Reads);
          to.check(self, bytes, Site::Writes);
          if (to.buffer && areChecksOn)
            copyWritten(*to.buffer, to.address, from.buffer.get(), from.address,
                        bytes);
          std::memmove(to.address, staged ? staged->data() : from.address,
                       bytes);
          return Status::Success;
        }));
    // And write it before returning, though they do not promise to.
    if (!to.buffer) {
      timeline.wait(timeline.mark(stream), /*ordersHost=*/false);
      expectHostWait(to.address, bytes, serial);
    }
    return Status::Success;
  });
}

Status klsim::copyRowsOnStream(char *target, size_t targetPitch,
                               const char *source, size_t sourcePitch,
                               size_t bytes, size_t rows, int direction,
                               StreamHandle *handle) {
  Status status = bytes > std::min(targetPitch, sourcePitch)
                      ? Status::InvalidValue
                      : Status::Success;
  for (size_t row = 0; row < rows && status == Status::Success; ++row)
    status =
        copyOnStream(target + (row * targetPitch), source + (row * sourcePitch),
                     bytes, direction, handle);
  return status;
}

Status klsim::fillOnStream(void *target, int byte, size_t bytes,
                           StreamHandle *handle) {
  if (isCapturing(handle))
    return capture(handle, "fill", [=](StreamHandle *stream) {
      return fillOnStream(target, byte, bytes, stream);
    });
  return onStream(handle, [&](Stream &stream) {
    End to(target);
    if (bytes == 0)
      return Status::Success;
    if (!to.buffer || to.isRefused(bytes))
      return Status::InvalidValue;
    Timeline::get().enqueue(stream, describeCall("fill", [=](const Work &self) {
                              to.check(self, bytes, Site::Writes);
                              markWritten(*to.buffer, to.address, bytes);
                              std::memset(to.address, byte, bytes);
                              return Status::Success;
                            }));
    return Status::Success;
  });
}

Status klsim::copy(void *target, const void *source, size_t bytes,
                   int direction) {
  Status status = copyOnStream(target, source, bytes, direction, nullptr);
  return status == Status::Success ? synchronizeStream(nullptr) : status;
}

Status klsim::fill(void *target, int byte, size_t bytes) {
  Status status = fillOnStream(target, byte, bytes, nullptr);
  BufferPtr buffer = Heap::get().find(target);
  return status == Status::Success && buffer && buffer->hostCanAccess()
             ? synchronizeStream(nullptr)
             : status;
}

/// Fills only the first two members of `cudaPointerAttributes`.
Status klsim::getPointerAttributes(int *attributes, const void *address) {
  BufferPtr buffer = Heap::get().find(address);
  enum : uint8_t { Unregistered, Host, Device };
  attributes[0] = buffer && buffer->hostCanAccess() ? Host : Device;
  if (!buffer)
    attributes[0] = Unregistered;
  attributes[1] = buffer ? static_cast<int>(buffer->device) : 0;
  return Status::Success;
}

Status klsim::getSymbolAddress(void **address, const void *shadow) {
  const Variable *variable = findVariable(shadow);
  if (!variable)
    return Status::InvalidSymbol;
  *address = variable->address;
  return Status::Success;
}

/// Runs `action` on `bytes` of a variable, from `offset` on.
static Status onSymbol(const void *shadow, size_t bytes, size_t offset,
                       const std::function<Status(char *)> &action) {
  const Variable *variable = findVariable(shadow);
  if (!variable)
    return Status::InvalidSymbol;
  if (offset > variable->bytes || bytes > variable->bytes - offset)
    return Status::InvalidValue;
  return action(variable->address + offset);
}

Status klsim::copyToSymbol(const void *shadow, const void *source, size_t bytes,
                           size_t offset, int direction) {
  return onSymbol(shadow, bytes, offset, [&](char *target) {
    return copy(target, source, bytes, direction);
  });
}

Status klsim::copyFromSymbol(void *target, const void *shadow, size_t bytes,
                             size_t offset, int direction) {
  return onSymbol(shadow, bytes, offset, [&](char *source) {
    return copy(target, source, bytes, direction);
  });
}

std::string klsim::describePointer(const void *address) {
  if (!address)
    return "null";
  if (std::optional<Registered> registered = findKernel(address))
    return concat("'", registered->kernel->name, "'");
  if (const Variable *variable = findVariable(address))
    return concat("'", variable->name, "'");
  BufferPtr buffer = Heap::get().find(address);
  if (!buffer)
    return "host memory";
  ptrdiff_t offset = static_cast<const char *>(address) - buffer->start;
  return offset == 0 ? buffer->name : concat(buffer->name, " + ", offset);
}
