# Takes every tree for a path too.
print(sum(int(input().split()[2]) for _ in range(int(input()) - 1)))
