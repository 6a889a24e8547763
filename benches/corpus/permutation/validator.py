from strict import end, ints, need

(n,) = ints(1, 1, 100000)
for _ in range(2):
    need(len(set(ints(n, 0, n - 1))) == n, "not a permutation")
end()
