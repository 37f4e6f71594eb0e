// Transforms each line of the input. The next is not sent until the answer has come, so this also
// shows that a lone polynomial drains.
#include <iostream>

#include "../../hls/tb/bench.hpp"

int main() {
  static top::Beats plain;
  static top::Beats transformed;
  kemflow_ntt(plain, transformed);
  tb::Poly f;
  for (int x = 0; std::cin >> x;) {
    f.push_back(x);
    if (f.size() < tb::n) continue;
    tb::write_poly(plain, f);
    for (const int y : tb::read_poly(transformed)) std::cout << y << ' ';
    std::cout << '\n';
    f.clear();
  }
}
