#include "KernelLaunch/Target/Chip.h"

#include <gtest/gtest.h>

using namespace mlir::kl;

TEST(Chip, IsFoundInAnyLetterCase) {
  ASSERT_NE(findChip("SM_90A"), nullptr);
  EXPECT_EQ(findChip("SM_90A")->name, "sm_90a");
  EXPECT_EQ(findChip("GFX942"), findChip("gfx942"));
  EXPECT_EQ(findChip("sm_9"), nullptr);
  EXPECT_EQ(findChip(""), nullptr);
}

TEST(Chip, WaveSizeIsNotPartOfTheProcessor) {
  EXPECT_EQ(findChip("gfx1100")->waveSize, 32U);
  EXPECT_EQ(findChip("gfx1100:wave64")->waveSize, 64U);
  EXPECT_EQ(findChip("gfx1100:wave64")->processor(), "gfx1100");
}

TEST(Chip, OnlyNVIDIASuffixesAreSpecific) {
  EXPECT_TRUE(findChip("sm_90a")->isChipSpecific());
  EXPECT_TRUE(findChip("sm_100f")->isFamilySpecific());
  EXPECT_FALSE(findChip("gfx90a")->isChipSpecific());
}

TEST(Chip, RowsAreUniqueAndOldestFirst) {
  const Chip *previous = nullptr;
  for (const Chip &chip : allChips()) {
    EXPECT_EQ(findChip(chip.name), &chip);
    bool followsKin = previous && previous->vendor == chip.vendor;
    EXPECT_TRUE(!followsKin || previous->version <= chip.version) << chip.name;
    previous = &chip;
  }
}

TEST(Chip, LimitsAgreeWithEachOther) {
  for (const Chip &chip : allChips()) {
    SCOPED_TRACE(chip.name);
    EXPECT_LE(chip.defaultSharedBytes, chip.maxSharedBytes);
    EXPECT_LE(chip.maxStaticSharedBytes, chip.maxSharedBytes);
    EXPECT_LE(chip.maxBlockThreads, chip.residentThreads);
    EXPECT_LE(chip.portableClusterBlocks, chip.maxClusterBlocks);
    EXPECT_EQ(chip.has(Feature::Clusters), chip.maxClusterBlocks != 0);
  }
}
