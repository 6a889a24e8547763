# The longest strictly increasing subsequence, in O(n^2).
input()
values: list[int] = [int(word) for word in input().split()]
longest: list[int] = []
for value in values:
    longest.append(1 + max((length for length, last in zip(longest, values) if last < value), default=0))
print(max(longest))
