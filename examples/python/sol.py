# The same in O(n log n), but with the wrong kind of bisection.
from bisect import bisect_right

input()
tails: list[int] = []
for value in map(int, input().split()):
    at = bisect_right(tails, value)
    tails[at : at + 1] = [value]
print(len(tails))
