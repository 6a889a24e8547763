# {brute}
n: int = int(input())
values: list[int] = [int(word) for word in input().split()]
print(max(sum(values[first:end]) for first in range(n) for end in range(first + 1, n + 1)))
