// Put first in the rewritten copy of a generator. The duipai_ twins of the standard engines, distributions and
// shuffles work out what the real ones would give, and pass that through the tape in tape.c.
#ifndef __cplusplus

void duipai_modulus(long long modulus);
#define DUIPAI_MODULUS(x) ({ __auto_type duipai_x = (x); duipai_modulus(duipai_x); duipai_x; })

#else

extern "C" {
extern int duipai_paused;
long long duipai_draw(long long low, long long high, long long natural);
unsigned long long duipai_raw(unsigned long long low, unsigned long long high, unsigned long long natural);
double duipai_fraction(double natural);
int duipai_remainder(unsigned long long left, long long modulus);
}

#if __cplusplus >= 201402L
#include <type_traits>
#if __GNUC__ >= 9 || __clang_major__ >= 9
#define DUIPAI_AT_COMPILE_TIME __builtin_is_constant_evaluated()
#else
#define DUIPAI_AT_COMPILE_TIME false
#endif

// `a % b` is rewritten to `a % duipai_remainder_tag() % b`, which keeps its precedence and shows us both sides.
struct duipai_remainder_tag {};

template <class Left>
struct duipai_dividend {
    Left left;

    template <class Right>
    constexpr auto operator%(const Right& right) {
        if (!DUIPAI_AT_COMPILE_TIME)
            note(right, std::integral_constant<bool, std::is_integral<Left>::value && std::is_integral<Right>::value>());
        return left % right;
    }

    template <class Right>
    void note(const Right& right, std::true_type) {
        if (duipai_remainder(left, right)) left = 0;
    }
    template <class Right>
    void note(const Right&, std::false_type) {}
};

template <class Left>
constexpr duipai_dividend<Left> operator%(const Left& left, duipai_remainder_tag) { return {left}; }
#endif

struct duipai_pause {
    duipai_pause() { duipai_paused++; }
    ~duipai_pause() { duipai_paused--; }
};

#if DUIPAI_ENGINES
#include <random>

namespace std {
template <class Real>
struct duipai_engine : Real {
    using Real::Real;
    typename Real::result_type operator()() { return duipai_raw(Real::min(), Real::max(), Real::operator()()); }
};

typedef duipai_engine<mt19937> duipai_mt19937;
typedef duipai_engine<mt19937_64> duipai_mt19937_64;
typedef duipai_engine<default_random_engine> duipai_default_random_engine;
typedef duipai_engine<minstd_rand> duipai_minstd_rand;
typedef duipai_engine<minstd_rand0> duipai_minstd_rand0;
typedef duipai_engine<random_device> duipai_random_device;

template <class Int = int>
struct duipai_uniform_int_distribution : uniform_int_distribution<Int> {
    typedef uniform_int_distribution<Int> real;
    duipai_uniform_int_distribution(Int low = 0, Int high = numeric_limits<Int>::max()) : real(low, high) {}
    duipai_uniform_int_distribution(const typename real::param_type& range) : real(range) {}

    template <class Engine>
    Int operator()(Engine& engine) { return (*this)(engine, this->param()); }
    template <class Engine>
    Int operator()(Engine& engine, const typename real::param_type& range) {
        Int natural = (duipai_pause(), real::operator()(engine, range));
        return duipai_draw(range.a(), range.b(), natural);
    }
};

template <class Float = double>
struct duipai_uniform_real_distribution : uniform_real_distribution<Float> {
    typedef uniform_real_distribution<Float> real;
    duipai_uniform_real_distribution(Float low = 0, Float high = 1) : real(low, high) {}

    template <class Engine>
    Float operator()(Engine& engine) {
        Float natural = (duipai_pause(), real::operator()(engine)), width = this->b() - this->a();
        double share = width > 0 ? (natural - this->a()) / width : 0, drawn = duipai_fraction(share);
        return drawn == share ? natural : this->a() + drawn * width;
    }
};
}  // namespace std
#endif

#if DUIPAI_SHUFFLES
#include <algorithm>
#include <iterator>
#include <vector>

namespace std {
// Each item draws a key and they are sorted by it. So all zeros keep the order, and when an item and its key are
// deleted the others stay as they were.
template <class Iterator, class Shuffle>
void duipai_shuffle_by_keys(Iterator first, Iterator last, Shuffle real) {
    vector<size_t> order(last - first);
    for (size_t at = 0; at < order.size(); at++) order[at] = at;
    duipai_pause(), real(order);
    vector<pair<long long, size_t>> keyed(order.size());
    for (size_t at = 0; at < order.size(); at++) keyed[order[at]] = make_pair(at, order[at]);
    for (auto& item : keyed) item.first = duipai_draw(0, 1 << 30, item.first);
    sort(keyed.begin(), keyed.end());
    vector<typename iterator_traits<Iterator>::value_type> items(make_move_iterator(first), make_move_iterator(last));
    for (auto& item : keyed) *first++ = move(items[item.second]);
}

template <class Iterator, class Engine>
void duipai_shuffle(Iterator first, Iterator last, Engine&& engine) {
    duipai_shuffle_by_keys(first, last, [&](vector<size_t>& order) { shuffle(order.begin(), order.end(), engine); });
}

template <class Iterator, class... Source>
void duipai_random_shuffle(Iterator first, Iterator last, Source&&... source) {
    duipai_shuffle_by_keys(first, last, [&](vector<size_t>& order) { random_shuffle(order.begin(), order.end(), source...); });
}
}  // namespace std
#endif

#endif
