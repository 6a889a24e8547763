from itertools import accumulate

input()
print(max(accumulate(map(int, input().split()), lambda ending_here, value: max(ending_here, 0) + value)))
