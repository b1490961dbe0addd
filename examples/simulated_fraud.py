"""Simulated card payments for imbalanced.py, with the faults that real tables have."""

import numpy as np
import pandas as pd

CHANNELS = {"shop": 0.5, "web": 0.3, "app": 0.2}
COUNTRIES = {"US": 0.55, "GB": 0.2, "DE": 0.14, "BR": 0.1, "IS": 0.004, "MT": 0.003, "FJ": 0.003}


def simulate_payments(rows: int, seed: int) -> pd.DataFrame:
    """Independent payments, of which about 1% are fraud."""
    random = np.random.default_rng(seed)
    amount = random.lognormal(4, 1, rows).round(2)
    account_days = random.gamma(1.5, 400, rows).round()
    distance_km = random.lognormal(2.5, 1.2, rows).round(1)
    payments_today = random.poisson(2, rows)
    hour = random.integers(0, 24, rows)
    device_trust = random.normal(0, 1, rows).round(3)
    is_new_device = random.random(rows) < 0.08
    channel = random.choice(list(CHANNELS), rows, p=list(CHANNELS.values()))
    country = random.choice(list(COUNTRIES), rows, p=list(COUNTRIES.values()))

    # The last two terms are interactions, which trees can learn and a linear model cannot.
    log_odds = (
        -7.3
        + 0.5 * (np.log(amount) - 4)
        + 0.35 * (payments_today - 2)
        + np.where(is_new_device, 2.4, -0.9 * device_trust)
        + 0.8 * (country == "BR")
        + 4.2 * ((account_days < 150) & (channel == "web"))
        + 4.2 * ((hour < 5) & (distance_km > 30))
    )
    is_fraud = random.random(rows) < 1 / (1 + np.exp(-log_odds))

    return pd.DataFrame(
        {
            "amount": amount,
            # A near copy of the amount.
            "amount_eur": (amount * random.normal(0.92, 0.01, rows)).round(2),
            "account_days": account_days,
            "distance_km": distance_km,
            "payments_today": payments_today,
            "hour": hour,
            # A new device has no rating, and is riskier.
            "device_trust": np.where(is_new_device, np.nan, device_trust),
            "channel": channel,
            "country": country,
            # A leak: customers call after the fraud, when the model has long since answered.
            "support_calls": random.poisson(np.where(is_fraud, 4, 0.05)),
            "is_fraud": is_fraud.astype(int),
        }
    )
