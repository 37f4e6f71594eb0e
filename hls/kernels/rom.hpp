// A table that is computed at compile time: a struct whose constructor fills its array `words`.
#pragma once

namespace kem {

// A pragma's keywords cannot depend on a template argument, so each storage has its own function.
template <class Table, bool IN_BLOCK_RAM = false>
struct Rom {
  static auto at(unsigned index) {
#pragma HLS inline
    static constexpr Table table{};
    return table.words[index];
  }
};

template <class Table>
struct Rom<Table, true> {
  static auto at(unsigned index) {
#pragma HLS inline
    static constexpr Table table{};
#pragma HLS bind_storage variable=table type=rom_1p impl=bram
    return table.words[index];
  }
};

}  // namespace kem
