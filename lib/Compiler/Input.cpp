#include "KernelLaunch/Compiler/Input.h"

#include "KernelLaunch/Compiler/Blame.h"
#include "KernelLaunch/Dialect/Transforms/Passes.h"
#include "Support/Pages.h"
#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/Parser/Parser.h"

#include <thread>

using namespace mlir;
using namespace mlir::kl;

std::unique_ptr<llvm::MemoryBuffer> mlir::kl::readInput(StringRef path,
                                                        MLIRContext *context) {
  auto file = llvm::MemoryBuffer::getFileOrSTDIN(path);
  if (file)
    return std::move(*file);
  emitError(UnknownLoc::get(context))
      << "cannot read '" << path << "': " << file.getError().message();
  return nullptr;
}

std::unique_ptr<llvm::MemoryBuffer>
mlir::kl::dropByteOrderMark(std::unique_ptr<llvm::MemoryBuffer> source) {
  if (StringRef text = source->getBuffer(); text.consume_front("\xEF\xBB\xBF"))
    return llvm::MemoryBuffer::getMemBufferCopy(text,
                                                source->getBufferIdentifier());
  return source;
}

/// The place of the quote that ends the string which opens at `start`.
static size_t findStringEnd(StringRef text, size_t start) {
  for (size_t end = text.find('"', start + 1); end != StringRef::npos;
       end = text.find('"', end + 1))
    if ((end - text.find_last_not_of('\\', end)) % 2 == 1)
      return end;
  return text.size();
}

/// Where brackets first nest too deep, if they do.
static std::optional<size_t> findExcessNesting(StringRef text) {
  // A `<` may be a comparison, and then never closes.
  SmallVector<char, maxNesting> open;
  for (size_t place = 0; place < text.size(); ++place)
    switch (char letter = text[place]) {
    case '-': {
      // Each negation in an affine expression is a level too.
      StringRef run =
          text.slice(place, text.find_first_not_of("- \t\r\n", place));
      if (run.count('-') > maxNesting)
        return place;
      place += run.size() - 1;
      break;
    }
    case '"':
      place = findStringEnd(text, place);
      break;
    case '/':
      if (text.substr(place).starts_with("//"))
        place = std::min(text.find('\n', place), text.size());
      break;
    case '(':
    case '[':
    case '{':
    case '<':
      if (open.size() == maxNesting)
        return place;
      open.push_back(letter);
      break;
    case '>':
      if (!open.empty() && open.back() == '<' && text[place - 1] != '-')
        open.pop_back();
      break;
    case ')':
    case ']':
    case '}':
      while (!open.empty() && open.pop_back_val() == '<') {
      }
      break;
    default:
      break;
    }
  return std::nullopt;
}

LogicalResult mlir::kl::checkNesting(llvm::MemoryBufferRef source,
                                     MLIRContext *context) {
  std::optional<size_t> place =
      isBytecode(source) ? std::nullopt : findExcessNesting(source.getBuffer());
  if (!place)
    return success();
  StringRef before = source.getBuffer().take_front(*place);
  return emitError(FileLineColLoc::get(context, source.getBufferIdentifier(),
                                       before.count('\n') + 1,
                                       *place - before.rfind('\n')))
         << "brackets nest deeper than the limit of " << maxNesting;
}

/// Weights take twice their size as text. This returns the pages of a mapped
/// file to the system while the parser moves through it.
static std::jthread releaseWhileReading(const llvm::MemoryBuffer &source) {
  constexpr size_t largeBytes = 16 << 20;
  if (source.getBufferSize() < largeBytes ||
      source.getBufferKind() != llvm::MemoryBuffer::MemoryBuffer_MMap)
    return {};
  return std::jthread([&source](const std::stop_token &stop) {
    for (bool isLast = false; !isLast;) {
      std::this_thread::sleep_for(std::chrono::milliseconds(2));
      isLast = stop.stop_requested();
      releasePages(source.getBuffer());
    }
  });
}

OwningOpRef<ModuleOp>
mlir::kl::parseInput(const std::shared_ptr<llvm::SourceMgr> &sources,
                     MLIRContext *context) {
  const llvm::MemoryBuffer &source =
      *sources->getMemoryBuffer(sources->getMainFileID());
  std::jthread releaser = releaseWhileReading(source);
  if (failed(checkNesting(source, context)))
    return nullptr;
  DiagnosticWatch watch(context);
  OwningOpRef<ModuleOp> module = parseSourceFile<ModuleOp>(
      sources, ParserConfig(context, /*verifyAfterParse=*/false));
  if (!module && !watch.hasSeenAny())
    emitError(UnknownLoc::get(context))
        << "'" << source.getBufferIdentifier() << "' is damaged bytecode";
  return module;
}

LogicalResult mlir::kl::admit(OwningOpRef<ModuleOp> &module) {
  if (failed(checkLimits(*module))) {
    // Destroying it might exhaust the stack.
    module.release();
    return failure();
  }
  MLIRContext *context = module->getContext();
  // Upstream's launches verify only under this mark, which says nothing else.
  module->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (!isa<ModuleOp>(op))
      return WalkResult::skip();
    op->setAttr(gpu::GPUDialect::getContainerModuleAttrName(),
                UnitAttr::get(context));
    return WalkResult::advance();
  });
  return success();
}
