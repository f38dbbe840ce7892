#include "variants/grid_binning/detail/tiling.hpp"

#include <gtest/gtest.h>

namespace tally::grid_binning {
namespace {

// As one padded table, this grid would have 2^32 + 10 cells.
TEST(GridTiling, ALongThinGridIsCutIntoTilesThatFit) {
  grid_binning::Setup setup;
  for (const u32 size : {87'652'393, 3, 3}) setup.add_axis(size, 0, 1);
  const Tiling<float, 3> tiling(setup, 23'000, /*padded=*/true);
  EXPECT_LE(tiling.table_cells(), 23'000U);
  EXPECT_GE(u64{tiling.tiles()} * tiling.table_cells(), setup.cells());
}

}  // namespace
}  // namespace tally::grid_binning
