from strict import end, ints, need

(n,) = ints(1, 2, 200000)
root = list(range(n + 1))


def find(x):
    while root[x] != x:
        root[x] = root[root[x]]
        x = root[x]
    return x


for _ in range(n - 1):
    u, v = map(find, ints(2, 1, n))
    need(u != v, "edge closes a cycle")
    root[u] = v
end()
