from strict import end, ints, need

n, m = ints(2, 1, 200000)
need(2 <= n <= 100000, "n out of range")
need(m >= n - 1, "m below n-1")
adj = [set() for _ in range(n + 1)]
for _ in range(m):
    u, v, w = ints(3, 1, 10**9)
    need(u <= n and v <= n, "vertex out of range")
    need(u != v, "loop")
    need(v not in adj[u], "repeated edge")
    adj[u].add(v)
    adj[v].add(u)
seen, todo = {1}, [1]
while todo:
    fresh = adj[todo.pop()] - seen
    seen |= fresh
    todo += fresh
need(len(seen) == n, "not connected")
end()
