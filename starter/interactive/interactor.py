# {interactor}
import sys
from pathlib import Path

secret, n = map(int, Path(sys.argv[1]).read_text().split())
print(n, flush=True)
for _ in range(10):
    line: str = sys.stdin.readline().strip()
    if not line.isdigit():
        break
    guess: int = int(line)
    print("<" if secret < guess else ">" if secret > guess else "=", flush=True)
    if guess == secret:
        sys.exit(0)
sys.exit(f"wrong answer: {secret} was not guessed")
