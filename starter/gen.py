# {gen}
import random
import sys

random.seed(int(sys.argv[1]))
n: int = random.randint(1, 20)
print(n)
print(*[random.randint(-100, 100) for _ in range(n)])
