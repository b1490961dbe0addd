"""Writes the simulated tables in examples/small."""

import csv
import math
import random
from collections.abc import Iterable
from pathlib import Path

FOLDER = Path(__file__).parent / "small"
SPECIES = ["cat", "dog", "fox"]
rng = random.Random(0)


def score(is_positive: int, separation: float, offset: float) -> float:
    logit = rng.gauss(separation * is_positive + offset, 1)
    return round(1 / (1 + math.exp(-logit)), 3)


def payment(number: int, separation: float) -> list[float]:
    is_fraud = int(rng.random() < 0.12)
    amount = round(rng.lognormvariate(4, 1))
    return [number, amount, is_fraud, score(is_fraud, separation, -3)]


def pet() -> list[str | float]:
    species = rng.choice(SPECIES)
    odds = [math.exp(rng.gauss(1.5 * (each == species), 1)) for each in SPECIES]
    return [species, *(round(each / sum(odds), 3) for each in odds)]


def tags() -> list[float]:
    labels = [int(rng.random() < 0.4) for _ in range(2)]
    return [*labels, *(score(label, 2, -1) for label in labels)]


def write(name: str, header: list[str], rows: Iterable[Iterable[object]]) -> None:
    with (FOLDER / f"{name}.csv").open("w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([header, *rows])


FOLDER.mkdir(exist_ok=True)
for part, (name, separation) in enumerate([("train", 3), ("valid", 2), ("test", 2)]):
    payments = (payment(300 * part + row, separation) for row in range(300))
    write(name, ["id", "amount", "is_fraud", "score"], payments)
write("pets", ["species", *SPECIES], (pet() for _ in range(120)))
write("tags", ["is_cat", "is_dog", "cat", "dog"], (tags() for _ in range(120)))
