// The field unit's reducers, called directly. Each fixed one takes every input. The one for a prime
// that is set at run time takes every odd modulus, on both sides of 64 of its multiples.
#include "../../hls/kernels/field.hpp"
#include "../../hls/tb/bench.hpp"

namespace {

template <kem::Reduction REDUCTION>
struct Policy : kem::DefaultPolicy {
  static constexpr kem::Reduction reduction = REDUCTION;
};

template <int Q, kem::Reduction REDUCTION>
int fixed_errors() {
  using Prime = kem::FixedPrime<Q, Policy<REDUCTION>>;
  int errors = 0;
  for (unsigned x = 0; x < 1U << 2 * Prime::bits; ++x) {
    errors += Prime::reduce(x).to_uint() == x % Q ? 0 : 1;
  }
  return errors;
}

template <int Q>
std::vector<int> errors_by_reduction() {
  using kem::Reduction;
  return {fixed_errors<Q, Reduction::mixed>(), fixed_errors<Q, Reduction::barrett>(),
          fixed_errors<Q, Reduction::montgomery>(), fixed_errors<Q, Reduction::plantard>()};
}

int run_time_errors() {
  using Prime = kem::RunTimePrime<>;
  Prime prime;
  int errors = 0;
  for (int q = 3; q < 1 << Prime::bits; q += 2) {
    prime.set(Prime::setting(q));
    const int largest = ((1 << 2 * kem::bits_for(q)) - 1) / q;
    for (int i = 0; i < 64; ++i) {
      const int x = q * (largest - (i < 32 ? i % largest : tb::random_below(largest)));
      errors += prime.reduce(x).to_int() == 0 && prime.reduce(x - 1).to_int() == q - 1 ? 0 : 1;
    }
  }
  return errors;
}

}  // namespace

int main() {
  tb::Checks checks;
  const std::vector<int> none(4, 0);
  checks.equal("modulo 3329", errors_by_reduction<3329>(), none);
  checks.equal("modulo 7681", errors_by_reduction<7681>(), none);
  checks.equal("modulo 12289", errors_by_reduction<12289>(), none);
  checks.equal<int>("set at run time", {run_time_errors()}, {0});
  return checks.verdict();
}
