from strict import end, ints, need

(n,) = ints(1, 1, 1000)
pre = ints(n, 1, n)
need(len(set(pre)) == n, "the preorder is not a permutation")
mid = ints(n, 1, n)
need(len(set(mid)) == n, "the inorder is not a permutation")
stack, done = [], 0
for v in pre:
    stack.append(v)
    while stack and stack[-1] == mid[done]:
        stack.pop()
        done += 1
need(done == n, "no binary tree has these traversals")
end()
