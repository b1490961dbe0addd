import numpy as np
import pandas as pd
import pytest


@pytest.fixture
def df() -> pd.DataFrame:
    random = np.random.default_rng(0)
    label = random.integers(0, 2, 300)
    scores = {name: (label + 2 * random.random(300)) / 3 for name in "ab"}
    country = random.choice(["BR", "Infinity"], 300)
    return pd.DataFrame({"is_fraud": label, **scores, "country": country, "amount": range(300)})


@pytest.fixture(scope="session")
def spark():
    # Only the tests that ask for it need pyspark.
    from spark_support import cluster

    session = cluster()
    yield session
    session.stop()
