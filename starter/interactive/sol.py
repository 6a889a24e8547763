# {guesser}
low: int = 1
high: int = int(input())
reply: str = ""
while reply != "=":
    guess: int = (low + high) // 2
    print(guess, flush=True)
    reply = input()
    low, high = (low, guess) if reply == "<" else (guess, high)
