# The largest sum of a non-empty stretch of the array. There is a bug here: run `duipai` to find it.
input()
best: int = 0
ending_here: int = 0
for value in map(int, input().split()):
    ending_here = max(ending_here, 0) + value
    best = max(best, ending_here)
print(best)
