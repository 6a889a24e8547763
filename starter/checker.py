# {checker}
import sys
from pathlib import Path

given, output, answer = (Path(name).read_text().split() for name in sys.argv[1:4])
if output != answer:
    sys.exit(f"wrong answer: the best is {answer[0]}")
print("ok accepted", file=sys.stderr)
