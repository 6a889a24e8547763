from strict import end, ints

(t,) = ints(1, 1, 10000)
for _ in range(t):
    (n,) = ints(1, 1, 100)
    ints(n, 0, 10**9)
end()
