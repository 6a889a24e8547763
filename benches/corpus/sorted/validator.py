from strict import end, ints, need

(n,) = ints(1, 1, 3000)
a = ints(n, 1, 10**9)
need(all(x < y for x, y in zip(a, a[1:])), "not strictly increasing")
end()
