"""Small synthetic tables, and the words that they are made of."""

import csv
import random

from adagate.rows import Rows

TOPICS = {
    "food": ["pizza", "soup", "bread", "cheese", "salad", "pasta"],
    "sport": ["goal", "match", "team", "coach", "tennis", "score"],
    "weather": ["rain", "snow", "storm", "cloud", "wind", "frost"],
}
PRAISE = ["great", "superb", "lovely", "perfect"]
BLAME = ["awful", "broken", "dull", "poor"]
FILLERS = ["the", "a", "was", "very", "today", "we", "it", "and", "of", "this", "again", "really"]
WORDS = [*(word for words in TOPICS.values() for word in words), *PRAISE, *BLAME, *FILLERS]


def single_label_rows(count=180, seed=0):
    chance = random.Random(seed)
    labels = [list(TOPICS)[number % len(TOPICS)] for number in range(count)]
    return [{"text": _text(chance, chance.choices(TOPICS[label], k=3)), "label": label} for label in labels]


def review_rows(count=300, seed=0):
    """Stars follow the praise in the text. Even-numbered users give one star more than odd-numbered ones."""
    chance = random.Random(seed)
    rows = []
    for number in range(count):
        praise, user = number % 4, chance.randrange(6)
        words = chance.choices(PRAISE, k=2 * praise) + chance.choices(BLAME, k=6 - 2 * praise)
        rows.append(
            {
                "user": f"user{user}@example.com",
                "product": f"product{chance.randrange(5)}",
                "text": _text(chance, words),
                "rating": str(1 + praise + (user % 2 == 0)),
            }
        )
    return rows


def multi_label_rows(count=240, seed=0):
    chance = random.Random(seed)
    rows = []
    for _ in range(count):
        labels = [label for label in TOPICS if chance.random() < 0.4]
        words = [word for label in labels for word in chance.choices(TOPICS[label], k=2)]
        rows.append({"text": _text(chance, words), "labels": "|".join(labels)})
    return rows


ROWS = {"single": single_label_rows, "review": review_rows, "multi": multi_label_rows}
FLAGS = {"single": [], "review": ["--user", "user", "--product", "product"], "multi": ["--multi-label"]}


def write_csv(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path


def as_rows(table):
    """A single-label or review table as the library's rows."""
    labels = [[row.get("rating") or row["label"]] for row in table]
    ids = {role: [row[role] for row in table] for role in ("user", "product") if role in table[0]}
    return Rows([row["text"] for row in table], labels, ids)


def _text(chance, words):
    """The words among fillers, in one to three sentences."""
    words = words + chance.choices(FILLERS, k=chance.randint(2, 7))
    chance.shuffle(words)
    return " ".join(
        " ".join(words[start : start + 5]).capitalize() + "." for start in range(0, len(words), 5)
    )
