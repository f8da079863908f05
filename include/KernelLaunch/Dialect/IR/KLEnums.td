#ifndef KL_ENUMS_TD
#define KL_ENUMS_TD

include "mlir/IR/EnumAttr.td"

// Stored IR holds these numbers, so they never change.
class KL_Enum<string name, string summary, list<I32EnumAttrCase> cases>
    : I32EnumAttr<name, summary, cases> {
  let cppNamespace = "::mlir::kl";
}

def KL_ShuffleMode : KL_Enum<"ShuffleMode", "how a lane finds its source", [
  I32EnumAttrCase<"Idx", 0, "idx">,
  I32EnumAttrCase<"Up", 1, "up">,
  I32EnumAttrCase<"Down", 2, "down">,
  I32EnumAttrCase<"Xor", 3, "xor">]>;

def KL_VoteKind : KL_Enum<"VoteKind", "what a vote returns", [
  I32EnumAttrCase<"Ballot", 0, "ballot">,
  I32EnumAttrCase<"Any", 1, "any">,
  I32EnumAttrCase<"All", 2, "all">]>;

def KL_ReduceKind : KL_Enum<"ReduceKind", "how two values combine", [
  I32EnumAttrCase<"Add", 0, "add">,
  I32EnumAttrCase<"Mul", 1, "mul">,
  I32EnumAttrCase<"MinUI", 2, "minui">,
  I32EnumAttrCase<"MinSI", 3, "minsi">,
  I32EnumAttrCase<"MinNumF", 4, "minnumf">,
  I32EnumAttrCase<"MaxUI", 5, "maxui">,
  I32EnumAttrCase<"MaxSI", 6, "maxsi">,
  I32EnumAttrCase<"MaxNumF", 7, "maxnumf">,
  I32EnumAttrCase<"And", 8, "and">,
  I32EnumAttrCase<"Or", 9, "or">,
  I32EnumAttrCase<"Xor", 10, "xor">,
  I32EnumAttrCase<"MinimumF", 11, "minimumf">,
  I32EnumAttrCase<"MaximumF", 12, "maximumf">]>;

#endif
