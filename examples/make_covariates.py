"""Writes examples/covariates: payments with faults planted, and over-sampled training rows."""

import csv
import random
from pathlib import Path

FOLDER = Path(__file__).parent / "covariates"
ROWS = 1500
PREVALENCE = 0.06

Row = dict[str, object]


def payment(draws: random.Random) -> Row:
    """A chargeback follows fraud, and fraudsters often leave their income out."""
    label = int(draws.random() < PREVALENCE)
    amount = round(draws.lognormvariate(3.7 + 0.5 * label, 0.6), 2)
    has_income = draws.random() > (0.3 if label else 0.05)
    return {
        "is_fraud": label,
        "amount": amount,
        "amount_eur": round(amount * draws.gauss(0.92, 0.005), 2),
        "income": round(draws.gauss(50, 12), 1) if has_income else "",
        "device": draws.choices(["phone", "laptop", "tablet", "tv"], [60, 30, 9.5, 0.5])[0],
        "chargeback": int(draws.random() < (0.98 if label else 0.01)),
    }


def write(name: str, rows: list[Row]) -> None:
    with (FOLDER / name).open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def main() -> None:
    draws = random.Random(1)
    rows = [payment(draws) for _ in range(ROWS)]
    # The mistake: positives are copied before the split.
    rows += [row for row in rows if row["is_fraud"]]
    draws.shuffle(rows)
    FOLDER.mkdir(exist_ok=True)
    write("train.csv", rows[::2])
    write("test.csv", rows[1::2])


if __name__ == "__main__":
    main()
