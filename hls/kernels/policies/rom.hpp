// A table that is computed at compile time: a struct whose constructor fills its array `words`.
#pragma once
#include <cstddef>
#include <type_traits>
#include <utility>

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
  using Words = decltype(Table::words);

  static auto at(unsigned index) {
#pragma HLS inline
    return from_array(index, std::make_index_sequence<std::extent<Words>::value>{},
                      std::is_class<std::remove_extent_t<Words>>{});
  }

 private:
  // The pragma binds a plain array, which is the ROM that Vitis documents.
  template <size_t... I>
  static auto from_array(unsigned index, std::index_sequence<I...> /*all*/,
                         std::false_type /*structs*/) {
#pragma HLS inline
    constexpr Table table{};
    static const Words words = {table.words[I]...};
#pragma HLS bind_storage variable=words type=rom_1p impl=bram
    return words[index];
  }

  // Unless a struct is aggregated, Vitis gives each of its fields a block RAM.
  template <size_t... I>
  static auto from_array(unsigned index, std::index_sequence<I...> /*all*/,
                         std::true_type /*structs*/) {
#pragma HLS inline
    constexpr Table table{};
    static const Words words = {table.words[I]...};
#pragma HLS aggregate variable=words compact=bit
#pragma HLS bind_storage variable=words type=rom_1p impl=bram
    return words[index];
  }
};

}  // namespace kem
