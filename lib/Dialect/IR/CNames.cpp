#include "KernelLaunch/Dialect/IR/CNames.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Demangle/Demangle.h"

using namespace mlir;
using namespace mlir::kl;

bool mlir::kl::canDeclareInC(StringRef name) {
  static constexpr StringLiteral reserved =
      "alignas alignof and and_eq asm auto bitand bitor bool break case catch "
      "char class co_await co_return co_yield compl concept const const_cast "
      "consteval constexpr constinit continue decltype default delete do "
      "double dynamic_cast else enum explicit export extern false float for "
      "friend goto if inline int kl_on_error long main mutable namespace new "
      "noexcept not not_eq nullptr operator or or_eq private protected public "
      "register reinterpret_cast requires restrict return short signed sizeof "
      "static static_assert static_cast struct switch template this "
      "thread_local throw true try typedef typeid typename typeof union "
      "unsigned using virtual void volatile while xor xor_eq";
  // The types of <stdint.h>, and those that the header makes for arguments.
  bool isType = name.ends_with("_t") &&
                (name.starts_with("int") || name.starts_with("uint") ||
                 name.contains("_arg"));
  return !isType && !llvm::is_contained(llvm::split(reserved, ' '), name) &&
         !name.empty() && !llvm::isDigit(name.front()) &&
         llvm::all_of(name, [](char letter) {
           return llvm::isAlnum(letter) || letter == '_';
         });
}

bool mlir::kl::belongsToC(StringRef name) {
  static const llvm::TargetLibraryInfoImpl library(
      llvm::Triple("x86_64-linux-gnu"));
  // Those that LLVM's table lacks and that runtimes call.
  static constexpr StringLiteral system =
      "accept bind clock close connect dlclose dlerror dlmopen dlopen dlsym "
      "dlvsym dup fchmod fcntl ftruncate getcwd getegid geteuid gethostname "
      "getpid getuid index ioctl kill link listen lseek madvise mkfifo mmap "
      "mprotect munmap nanosleep nftw pause pipe poll raise rand random "
      "readdir recv recvmsg select send sendmsg setenv setsockopt shmat shmctl "
      "shmdt shmget shutdown signal sleep socket socketpair sync syscall "
      "sysconf sysinfo time usleep wait";
  llvm::LibFunc function = llvm::NotLibFunc;
  return !canDeclareInC(name) ||
         llvm::is_contained(llvm::split(system, ' '), name) ||
         library.getLibFunc(name, function);
}

/// PTX has the narrowest rules: a C identifier, and not a lone underscore.
std::string mlir::kl::toIdentifier(StringRef name) {
  std::string identifier = name.str();
  for (char &letter : identifier)
    if (!llvm::isAlnum(letter))
      letter = '_';
  if (identifier.empty() || identifier == "_" || llvm::isDigit(identifier[0]))
    identifier.insert(0, "k_");
  return identifier;
}

/// The unqualified name of a mangled function. Empty for any other name.
static std::string getBaseName(const std::string &mangled) {
  llvm::ItaniumPartialDemangler demangler;
  if (!StringRef(mangled).starts_with("_Z") ||
      demangler.partialDemangle(mangled.c_str()))
    return {};
  std::unique_ptr<char, decltype(&std::free)> name(
      demangler.getFunctionBaseName(nullptr, nullptr), std::free);
  return name ? name.get() : "";
}

std::string mlir::kl::getClangStubName(StringRef name) {
  auto encode = [](const std::string &word) {
    return std::to_string(word.size()) + word;
  };
  std::string base = getBaseName(name.str());
  std::string stub = "__device_stub__" + base;
  // The word may also be a namespace's name or a type's, so try each place.
  for (size_t place = name.find(encode(base));
       !base.empty() && place != StringRef::npos;
       place = name.find(encode(base), place + 1)) {
    std::string candidate =
        name.str().replace(place, encode(base).size(), encode(stub));
    if (getBaseName(candidate) == stub)
      return candidate;
  }
  return ("__device_stub__" + name).str();
}
