from strict import end, ints, line, need

(n,) = ints(1, 1, 100000)
s = line()
need(len(s) == 2 * n, "length is not 2n")
depth = 0
for c in s:
    need(c in "()", "not a bracket")
    depth += 1 if c == "(" else -1
    need(depth >= 0, "unmatched closing bracket")
need(depth == 0, "unmatched opening bracket")
end()
