from strict import end, ints

(n,) = ints(1, 1, 200000)
ints(n, 1, 10**9)
end()
