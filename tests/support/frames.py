"""A table with every type of column, each of which bears on the class."""

import datetime

import numpy as np
import pandas as pd


def mixed_frame(n_rows=600, seed=0):
    random = np.random.default_rng(seed)
    days, minutes = random.integers(0, 900, n_rows), random.integers(0, 1440, (2, n_rows))
    start = pd.Timestamp("2021-03-01")
    X = pd.DataFrame(
        {
            "income": random.normal(size=n_rows),
            "ratio": random.integers(0, 30, n_rows).astype(np.float32) / 10,
            "visits": pd.array(random.integers(0, 9, n_rows), "Int64"),
            "city": random.choice(["Oslo", "São Paulo", 'a, "b": c.', "Lima"], n_rows),
            "plan": pd.Categorical(random.choice(["basic", "plus", "pro"], n_rows)),
            "size": pd.Categorical.from_codes(random.integers(0, 4, n_rows), [*"SMLX"], True),
            "member": random.random(n_rows) < 0.5,
            "joined": start + pd.to_timedelta(days, "D"),
            "seen": start + pd.to_timedelta(minutes[0] * 77, "min"),
            "opens": [datetime.time(*divmod(each, 60)) for each in minutes[1].tolist()],
        }
    )
    signs = [
        *(X.income > 0, X.ratio > 1.5, X.visits > 4, X.city > "P", X.plan == "pro"),
        *(X["size"] > "M", X.member, days > 450, minutes[0] > 700, minutes[1] > 700),
    ]
    total = np.sum([np.asarray(sign, int) for sign in signs], axis=0)
    y = pd.Series(np.array(["low", "mid", "high"])[np.digitize(total, [4, 6])], name="risk")
    for name in ("income", "ratio", "visits", "city", "plan", "size", "joined"):
        X[name] = X[name].mask(random.random(n_rows) < 0.04)
    return X, y
