# It takes no seed. duipai makes `random` follow one all the same.
import random

n: int = random.randint(1, 40)
print(n)
print(*[random.randint(1, 100) for _ in range(n)])
