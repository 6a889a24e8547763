from strict import end, ints

n, m = ints(2, 1, 100000)
ints(n, 1, 10000)
ints(m, 1, 10**9)
end()
