from strict import end, ints, need

(n,) = ints(1, 1, 200000)
for _ in range(n):
    left, right, w = ints(3, 1, 10**9)
    need(left <= right, "l exceeds r")
end()
