from strict import end, ints, need

n, k = ints(2, 1, 200000)
need(k <= n, "k exceeds n")
ints(n, -1000, 1000)
end()
