#include "Heap.h"

#include "Report.h"

#include <bit>
#include <cstdlib>

using namespace klsim;

/// The runtimes' alignment, and the unused gap after each buffer.
static constexpr size_t spacing = 256;

Buffer::~Buffer() {
  if (isOwned())
    std::free(start);
}

bool Buffer::isNear(const char *address) const {
  return static_cast<size_t>(address - start) <
         bytes + (isOwned() ? spacing : 0);
}

std::string Buffer::describe() const {
  std::string text = concat(name, " (", countBytes(bytes));
  if (allocatedAt)
    text += ", allocated at " + klsim::describe(allocatedAt);
  if (isFreeRequested && freedAt)
    text += ", freed at " + klsim::describe(freedAt);
  return text + ")";
}

std::string Buffer::locate(const char *address) const {
  return describeOffset(address - start, bytes, describe());
}

Heap &Heap::get() {
  static auto *heap = new Heap;
  return *heap;
}

BufferPtr Heap::allocate(Buffer::Kind kind, size_t bytes, unsigned device,
                         const Site *site) {
  void *memory = nullptr;
  if (bytes > SIZE_MAX / 64 ||
      posix_memalign(&memory, spacing, bytes + spacing) != 0)
    return nullptr;
  auto buffer =
      std::make_shared<Buffer>(kind, static_cast<char *>(memory), bytes);
  buffer->device = device;
  buffer->allocatedAt = site;
  // The host may write the others without our seeing it.
  buffer->isAllWritten = kind != Buffer::Kind::Device;
  std::scoped_lock lock(mutex);
  buffer->name = "buffer #" + std::to_string(++count);
  ++version;
  return buffers[buffer->start] = buffer;
}

BufferPtr Heap::adopt(Buffer::Kind kind, char *start, size_t bytes,
                      std::string name) {
  std::scoped_lock lock(mutex);
  auto after = buffers.lower_bound(start + bytes);
  while (after != buffers.begin()) {
    const Buffer &last = *std::prev(after)->second;
    if (last.start + last.bytes <= start)
      break;
    // Programs free registered memory without a word, and get it again.
    if (last.kind != Buffer::Kind::Registered)
      return nullptr;
    buffers.erase(std::prev(after));
  }
  auto buffer = std::make_shared<Buffer>(kind, start, bytes);
  buffer->name = std::move(name);
  ++version;
  return buffers[start] = buffer;
}

void Heap::release(const BufferPtr &buffer, bool lingers) {
  constexpr size_t mostBytes = size_t(256) << 20;
  constexpr size_t mostBuffers = 1 << 14;
  buffer->isFreed = true;
  buffer->written.release();
  buffer->wordHistory.release();
  buffer->byteHistory.release();
  std::scoped_lock lock(mutex);
  ++version;
  if (!lingers || !buffer->isOwned()) {
    buffers.erase(buffer->start);
    return;
  }
  quarantine.push_back(buffer);
  quarantinedBytes += buffer->bytes;
  while (quarantine.size() > mostBuffers ||
         (quarantinedBytes > mostBytes && quarantine.size() > 1)) {
    quarantinedBytes -= quarantine.front()->bytes;
    buffers.erase(quarantine.front()->start);
    quarantine.pop_front();
  }
}

BufferPtr Heap::find(const void *address) {
  const auto *byte = static_cast<const char *>(address);
  std::scoped_lock lock(mutex);
  auto after = buffers.upper_bound(byte);
  if (after == buffers.begin() || !std::prev(after)->second->isNear(byte))
    return nullptr;
  return std::prev(after)->second;
}

std::pair<const char *, const char *> Heap::getGapAround(const char *address) {
  std::scoped_lock lock(mutex);
  auto after = buffers.upper_bound(address);
  const Buffer *before =
      after == buffers.begin() ? nullptr : std::prev(after)->second.get();
  return {before ? before->start + before->bytes : nullptr,
          after == buffers.end() ? std::bit_cast<const char *>(UINTPTR_MAX)
                                 : after->first};
}
