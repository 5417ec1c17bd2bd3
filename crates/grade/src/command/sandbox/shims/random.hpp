// Stands in for <random>, so that its usual engines and distributions take their numbers from the grader.
#ifndef DICERACE_RANDOM
#define DICERACE_RANDOM
// No other header is added, since its names could clash with the program's.
#include_next <random>

// It is missing when the program runs without the grader.
extern "C" unsigned dicerace_draw(unsigned count) __attribute__((weak));

namespace std {
inline unsigned dicerace_entropy(bool is_new) {
    static unsigned last;
    return is_new ? last = random_device()() : last;
}

struct dicerace_device : random_device {
    result_type operator()() { return dicerace_entropy(true); }
};

struct dicerace_engine {
    using result_type = unsigned;
    dicerace_engine() {}
    template <class Seed> explicit dicerace_engine(Seed &&value) { seed(value); }
    dicerace_engine(dicerace_engine &) {}
    dicerace_engine(const dicerace_engine &) {}
    // A fresh seed from the system does no harm, however often it is taken.
    void seed(unsigned long long value = 0) { if (value != dicerace_entropy(false)) srand(value); }
    void seed(seed_seq &) {}
    void discard(unsigned long long) {}
    static constexpr result_type min() { return 0; }
    static constexpr result_type max() { return RAND_MAX; }
    result_type operator()() { return rand(); }
};

template <class Int = int> struct dicerace_integers : uniform_int_distribution<Int> {
    using uniform_int_distribution<Int>::uniform_int_distribution;
    using uniform_int_distribution<Int>::operator();
    template <class Engine> Int operator()(Engine &engine) {
        double count = 1.0 * this->b() - this->a() + 1;
        if (!dicerace_draw || count < 1 || count > RAND_MAX) return uniform_int_distribution<Int>::operator()(engine);
        return this->a() + dicerace_draw(count);
    }
};

template <class Real = double> struct dicerace_reals : uniform_real_distribution<Real> {
    using uniform_real_distribution<Real>::uniform_real_distribution;
    template <class Engine> Real operator()(Engine &) {
        return this->a() + (this->b() - this->a()) * ((rand() + 0.5) / (RAND_MAX + 1.0));
    }
};

struct dicerace_coin : bernoulli_distribution {
    using bernoulli_distribution::bernoulli_distribution;
    template <class Engine> bool operator()(Engine &) { return rand() < p() * (RAND_MAX + 1.0); }
};

#if __cpp_deduction_guides
template <class Int> dicerace_integers(Int, Int) -> dicerace_integers<Int>;
template <class Real> dicerace_reals(Real, Real) -> dicerace_reals<Real>;
#endif
}

#define random_device dicerace_device
#define default_random_engine dicerace_engine
#define minstd_rand dicerace_engine
#define mt19937 dicerace_engine
#define mt19937_64 dicerace_engine
#define uniform_int_distribution dicerace_integers
#define uniform_real_distribution dicerace_reals
#define bernoulli_distribution dicerace_coin
#endif
