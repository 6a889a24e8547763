from strict import end, ints, need

(n,) = ints(1, 2, 200000)
times = {}
for x in ints(n, 1, 10**9):
    times[x] = times.get(x, 0) + 1
need(max(times.values()) <= 2, "a value appears more than twice")
need(list(times.values()).count(1) == 2, "not exactly two values appear once")
end()
