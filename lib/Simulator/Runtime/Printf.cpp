// Device `printf`: NVIDIA's packed buffer, and AMD's messages to the host.

#include "Emulations.h"
#include "Report.h"

#include <cstdio>
#include <cstring>
#include <functional>
#include <mutex>
#include <string>
#include <vector>

using namespace mlir::kl;
using namespace klsim;

/// Gives the next argument, which has the given size in bytes.
using ArgumentReader = std::function<Word(size_t)>;

template <typename Value>
static void append(std::string &text, const std::string &conversion,
                   Value value) {
  int length = std::snprintf(nullptr, 0, conversion.c_str(), value);
  if (length <= 0)
    return;
  size_t start = text.size();
  text.resize(start + length);
  std::snprintf(&text[start], length + 1, conversion.c_str(), value);
}

/// `conversion` runs from `%` to the letter.
static void appendArgument(std::string &text, std::string_view written,
                           const ArgumentReader &next) {
  std::string conversion;
  for (char letter : written)
    conversion += letter == '*' ? std::to_string(static_cast<int32_t>(next(4)))
                                : std::string(1, letter);
  bool isLong = conversion.find_first_of("ljzt") != std::string::npos;
  auto endsIn = [&](std::string_view letters) {
    return letters.find(conversion.back()) != std::string_view::npos;
  };
  if (endsIn("diouxXc") && isLong)
    append(text, conversion, next(8));
  else if (endsIn("diouxXc"))
    append(text, conversion, static_cast<int32_t>(next(4)));
  else if (endsIn("aAeEfFgG"))
    append(text, conversion, std::bit_cast<double>(next(8)));
  else if (endsIn("sp") && !isLong)
    append(text, conversion, toPointer<char>(next(8)));
  else
    text += conversion == "%%" ? "%" : conversion;
}

static std::string formatText(std::string_view format,
                              const ArgumentReader &next) {
  std::string text;
  while (!format.empty()) {
    size_t start = std::min(format.find('%'), format.size());
    text += format.substr(0, start);
    format.remove_prefix(start);
    size_t end = format.find_first_not_of("-+ #0123456789.*hljzt", 1);
    if (end == std::string_view::npos)
      break;
    appendArgument(text, format.substr(0, end + 1), next);
    format.remove_prefix(end + 1);
  }
  return text += format;
}

static Word printPacked(Word format, Word buffer) {
  size_t offset = 0;
  bufferDeviceOutput(formatText(toPointer<char>(format), [&](size_t bytes) {
    Word value = 0;
    offset = (offset + bytes - 1) / bytes * bytes;
    if (buffer != 0)
      std::memcpy(&value, toPointer<char>(buffer) + offset, bytes);
    offset += bytes;
    return value;
  }));
  return 0;
}

/// The format, then the arguments. No thread waits in the middle of a message.
static thread_local std::vector<Word> message;

namespace {
/// What a message's first call returns, and each later one is given.
enum Destination : uint8_t { StandardOutput, StandardError };
} // namespace

static Word appendToMessage(Word destination, std::span<const Word> words,
                            Word isLast) {
  message.insert(message.end(), words.begin(), words.end());
  if (!isLast || message.empty())
    return destination;
  size_t index = 1;
  std::string text = formatText(toPointer<char>(message.front()), [&](size_t) {
    return index < message.size() ? message[index++] : 0;
  });
  message.clear();
  if (destination == StandardOutput)
    bufferDeviceOutput(text);
  else
    std::fputs(text.c_str(), stderr);
  return destination;
}

static Word appendString(Word destination, Word text, Word, Word isLast) {
  return appendToMessage(destination, {&text, 1}, isLast);
}

static Word appendArguments(Word destination, Word count, Word a, Word b,
                            Word c, Word d, Word e, Word f, Word g,
                            Word isLast) {
  const Word words[] = {a, b, c, d, e, f, g};
  return appendToMessage(destination,
                         {words, std::min(count, std::size(words))}, isLast);
}

std::span<const Emulation> klsim::getPrintfEmulations() {
  static const Emulation all[] = {
      emulate("vprintf", Needs::Nothing, printPacked),
      emulate(
          "__ockl_printf_begin", Needs::Nothing,
          +[](Word) { return Word(StandardOutput); }),
      emulate(
          "__ockl_fprintf_stderr_begin", Needs::Nothing,
          +[] { return Word(StandardError); }),
      emulate("__ockl_fprintf_append_string_n", Needs::Nothing, appendString),
      emulate("__ockl_fprintf_append_args", Needs::Nothing, appendArguments),
      emulate("__ockl_printf_append_string_n", Needs::Nothing, appendString),
      emulate("__ockl_printf_append_args", Needs::Nothing, appendArguments)};
  return all;
}

namespace {
struct DeviceOutput {
  std::mutex mutex;
  std::string text;

  void flush() {
    std::fwrite(text.data(), 1, text.size(), stdout);
    text.clear();
  }
};
} // namespace

static DeviceOutput &getOutput() {
  static auto *output = new DeviceOutput;
  return *output;
}

void klsim::bufferDeviceOutput(std::string_view text) {
  constexpr size_t capacity = 1 << 20;
  DeviceOutput &output = getOutput();
  std::scoped_lock lock(output.mutex);
  output.text += text;
  if (output.text.size() > capacity)
    output.flush();
}

void klsim::flushDeviceOutput() {
  DeviceOutput &output = getOutput();
  std::scoped_lock lock(output.mutex);
  if (!output.text.empty())
    output.flush();
}
