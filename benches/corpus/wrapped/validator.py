from strict import end, ints, need

(n,) = ints(1, 3, 100000)
p = [ints(2, -10**6, 10**6) for _ in range(n)]
sides = [(p[i][0] - p[i - 1][0], p[i][1] - p[i - 1][1]) for i in range(n)]
turns = 0
for i in range(n):
    a, b = sides[i - 1], sides[i]
    need(a[0] * b[1] > a[1] * b[0], "not a strict left turn at every vertex")
    turns += a < (0, 0) < b
need(turns == 1, "the boundary winds more than once")
(q,) = ints(1, 1, 100000)
for _ in range(q):
    ints(2, -10**6, 10**6)
end()
