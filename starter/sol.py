# {sol}
input()
best: int = 0
ending_here: int = 0
for value in map(int, input().split()):
    ending_here = max(ending_here, 0) + value
    best = max(best, ending_here)
print(best)
