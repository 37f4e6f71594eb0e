// Each operation on edges and seeded values, against the % of C++. The reducer, which they share,
// is tried on both sides of every multiple of q. A prime that is set at run time takes every width.
#include "../tops/field.hpp"
#include "bench.hpp"

namespace {

using kem::FieldOp;
top::FieldInstructions instructions;
top::FieldResults results;
std::vector<int> expected;

void issue(FieldOp op, int a, int b, int answer) {
  instructions.write({op, a, b});
  expected.push_back(answer);
}

void issue_arithmetic(int a, int b, int q) {
  issue(FieldOp::add, a, b, (a + b) % q);
  issue(FieldOp::subtract, a, b, (a + q - b) % q);
  issue(FieldOp::multiply, a, b, a * b % q);
}

// The reducer meets the `multiples` largest multiples of q, where its estimate is worst.
void issue_all(int q, int multiples) {
  const int edges[] = {0, 1, q / 2, q / 2 + 1, q - 2, q - 1};
  for (const int a : edges) {
    for (const int b : edges) issue_arithmetic(a, b, q);
  }
  const int most = (1 << 2 * kem::bits_for(q)) - 1;
  for (int i = 0; i < 100; ++i) {
    issue_arithmetic(tb::random_below(q), tb::random_below(q), q);
    const int x = tb::random_below(most);
    issue(FieldOp::reduce, x, tb::random_below(q), x % q);
  }
  issue(FieldOp::reduce, most, 0, most % q);
  for (int i = 0, x = most - most % q; i < multiples && x > 0; ++i, x -= q) {
    issue(FieldOp::reduce, x, 0, 0);
    issue(FieldOp::reduce, x - 1, 0, q - 1);
  }
}

void set_prime(int q, int answer) {
  const auto setting = kem::RunTimePrime<>::setting(q);
  issue(setting.op, setting.a.to_int(), setting.b.to_int(), answer);
}

void check(tb::Checks& checks, const char* what) {
  kemflow_field(instructions, results);
  std::vector<int> got(expected.size());
  for (int& x : got) x = results.read().to_int();
  checks.equal(what, got, expected);
  expected.clear();
}

}  // namespace

int main() {
  constexpr int every = 1 << 16;
  constexpr int first = top::kFieldPrime != 0 ? top::kFieldPrime : 3329;
  tb::Checks checks;
  issue_all(first, every);
  if (top::kFieldPrime != 0) {
    set_prime(251, first);
    issue_all(first, 1);
  }
  check(checks, "the first prime");
  if (top::kFieldPrime != 0) return checks.verdict();

  // No pause follows a change of prime.
  for (const int q : {251, 7681, 12289, 18433}) {
    set_prime(q, q);
    issue_all(q, every);
  }
  for (int bits = 2; bits <= top::Prime::bits; ++bits) {
    for (const int q : {(1 << (bits - 1)) + 1, (1 << bits) - 1}) {
      set_prime(q, q);
      issue_all(q, 200);
    }
  }
  set_prime(first, first);
  issue_all(first, 1);
  check(checks, "other primes");
  return checks.verdict();
}
