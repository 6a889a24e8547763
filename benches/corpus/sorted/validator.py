from itertools import pairwise

from strict import end, ints, need

(n,) = ints(1, 1, 3000)
a = ints(n, 1, 10**9)
need(all(x < y for x, y in pairwise(a)), "not strictly increasing")
end()
