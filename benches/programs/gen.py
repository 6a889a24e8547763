import random
import sys

random.seed(int(sys.argv[1]) if sys.argv[1:] else None)
n: int = random.randint(1, 50)
print(n)
print(*[random.randint(-1000, 1000) for _ in range(n)])
