// Put first in the copy of a generator whose seeds are replaced; see reseed.c.
extern "C" unsigned duipai_fresh_seed();
namespace std {
template <class Engine>
struct duipai_reseeded : Engine {
    duipai_reseeded() : Engine(duipai_fresh_seed()) {}
    template <class Seed>
    duipai_reseeded(const Seed&) : Engine(duipai_fresh_seed()) {}
    template <class Seed>
    void seed(const Seed&) { Engine::seed(duipai_fresh_seed()); }
};
}  // namespace std
