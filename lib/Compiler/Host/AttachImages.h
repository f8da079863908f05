#ifndef KERNELLAUNCH_LIB_COMPILER_HOST_ATTACHIMAGES_H
#define KERNELLAUNCH_LIB_COMPILER_HOST_ATTACHIMAGES_H

#include "Device/ImageBuilder.h"

namespace mlir::kl {

/// What host code is compiled with in place of each image.
constexpr StringLiteral imagePlaceholder = "?";

/// Replaces the placeholders of `object`, which have a section to themselves.
void attachImages(std::string &object, std::vector<Image> images);

} // namespace mlir::kl

#endif
