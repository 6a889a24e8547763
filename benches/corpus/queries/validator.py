from strict import end, ints, line, need, num

n, q = ints(2, 1, 100000)
ints(n, 0, 10**9)
for _ in range(q):
    w = line().split(" ")
    need((w[0], len(w)) in (("1", 4), ("2", 3)), "malformed operation")
    num(w[2], num(w[1], 1, n), n)
    if w[0] == "1":
        num(w[3], 0, 10**9)
end()
