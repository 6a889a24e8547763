from strict import end, ints

n, m = ints(2, 1, 500)
for _ in range(n):
    ints(m, -1000, 1000)
end()
