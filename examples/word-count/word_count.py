"""Print the most frequent words of standard input."""

import re
import sys
from collections import Counter


def top_words(text: str, most: int = 10) -> list[tuple[str, int]]:
    """Ties are broken by the alphabet, so that the output is stable."""
    counts = Counter(re.findall(r"\w+", text.casefold()))
    return sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))[:most]


if __name__ == "__main__":
    for word, count in top_words(sys.stdin.read()):
        print(count, word)
