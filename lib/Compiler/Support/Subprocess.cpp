#include "Subprocess.h"

#include "llvm/Support/Path.h"

#include <csignal>
#include <deque>
#include <fcntl.h>
#include <spawn.h>
#include <unistd.h>

using namespace llvm;
using namespace mlir::kl;

/// Starts `command` with `files` as its descriptors 0, 1, 2 and so on.
static std::error_code spawn(pid_t &id, ArrayRef<StringRef> command,
                             ArrayRef<const OpenFile *> files,
                             ArrayRef<const char *> variables) {
  std::vector<std::string> words(command.begin(), command.end());
  SmallVector<const char *> arguments;
  for (const std::string &word : words)
    arguments.push_back(word.c_str());
  arguments.push_back(nullptr);
  SmallVector<const char *> environment(variables);
  for (char **entry = environ; entry && *entry; ++entry)
    environment.push_back(*entry);
  environment.push_back(nullptr);

  // By way of copies, since a descriptor may be where another is to go.
  int count = static_cast<int>(files.size());
  std::deque<OpenFile> copies;
  for (const OpenFile *file : files) {
    if (std::error_code error = file->getError())
      return error;
    if (std::error_code error =
            copies.emplace_back(fcntl(file->get(), F_DUPFD_CLOEXEC, count))
                .getError())
      return error;
  }
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int place = 0; place < count; ++place)
    posix_spawn_file_actions_adddup2(&actions, copies[place].get(), place);
  int error = posix_spawn(&id, arguments.front(), &actions, nullptr,
                          const_cast<char **>(arguments.data()),
                          const_cast<char **>(environment.data()));
  posix_spawn_file_actions_destroy(&actions);
  return {error, std::generic_category()};
}

Subprocess::Subprocess(ArrayRef<StringRef> command,
                       ArrayRef<const OpenFile *> files,
                       ArrayRef<const char *> variables)
    : name(sys::path::filename(command.front())) {
  OpenFile input = OpenFile::inMemory();
  SmallVector<const OpenFile *> all = {&input, &log, &log};
  append_range(all, files);
  startError = spawn(process.Pid, command, all, variables);
}

Subprocess::~Subprocess() {
  if (startError || isFinished)
    return;
  kill(process.Pid, SIGKILL);
  sys::Wait(process, std::nullopt);
}

Expected<std::string> Subprocess::finish() {
  isFinished = true;
  std::string problem = startError ? startError.message() : "";
  int status = startError ? -1 : sys::Wait(process, {}, &problem).ReturnCode;
  Expected<std::string> printed = startError ? std::string() : log.read();
  if (!printed || status == 0)
    return printed;
  if (problem.empty())
    problem = "exit status " + std::to_string(status);
  return createStringError(
      StringRef(name + " failed (" + problem + ")\n" + *printed).rtrim());
}
