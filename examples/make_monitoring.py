"""Writes examples/monitoring: logged scores, their late labels and an earlier period."""

import csv
import math
import random
from datetime import datetime, timedelta
from pathlib import Path

FOLDER = Path(__file__).parent / "monitoring"
START = datetime(2026, 3, 2)
WEEKS = 6
ROWS = 8000
REFERENCE_ROWS = 1500
PREVALENCE = 0.08

Row = dict[str, object]


def case(draws: random.Random, week: float) -> tuple[Row, int]:
    """The champion is blind to fraud in Brazil's app, and both models' scores creep upward."""
    country, channel = draws.choice(["BR", "DE", "US"]), draws.choice(["app", "web"])
    label = int(draws.random() < PREVALENCE)
    shared = draws.gauss(-3.2 + 0.12 * week, 0.9)
    lifts = {"champion": 0 if (country, channel) == ("BR", "app") else 1.7, "challenger": 1.8}
    scores = {
        name: round(1 / (1 + math.exp(-(shared + lift * label + draws.gauss(0, 0.4)))), 3)
        for name, lift in lifts.items()
    }
    amount = round(draws.lognormvariate(3.7, 1))
    return {"country": country, "channel": channel, "amount": amount, **scores}, label


def write(name: str, rows: list[Row]) -> None:
    with (FOLDER / name).open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def main() -> None:
    draws = random.Random(1)
    predictions: list[Row] = []
    labels: list[Row] = []
    for number in range(ROWS):
        week = WEEKS * number / ROWS
        row, label = case(draws, week)
        time = (START + timedelta(weeks=week)).strftime("%Y-%m-%dT%H:%MZ")
        predictions.append({"id": number, "ts": time, **row})
        if week < WEEKS - 1 or draws.random() < 0.4:
            labels.append({"id": number, "is_fraud": label})
    draws.shuffle(labels)
    earlier = [case(draws, 0)[0] for _ in range(REFERENCE_ROWS)]
    write("predictions.csv", predictions)
    write("labels.csv", labels)
    frauds = [label["id"] for label in labels if label["is_fraud"]]
    charged: list[Row] = [
        {"payment_id": row["id"], "loss": row["amount"]}
        for row in predictions
        if row["id"] in frauds
    ]
    write("chargebacks.csv", charged)
    models = ("champion", "challenger")
    write("reference.csv", [{name: row[name] for name in models} for row in earlier])


if __name__ == "__main__":
    main()
