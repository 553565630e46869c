#include "device/schedule.hpp"

namespace workbook {

std::string describe(Schedule schedule) {
  switch (schedule.kind()) {
    case Schedule::Kind::in_order:
      return "blocks, warps and lanes run in index order";
    case Schedule::Kind::reversed:
      return "the last blocks, warps and lanes run first";
    case Schedule::Kind::interleaved:
      return "warps and blocks take turns at every atomic or volatile access";
    default:
      return "warps and blocks take turns at random, the lanes of a warp drift apart, and one "
             "block falls far behind";
  }
}

}  // namespace workbook
