"""Runs default CatBoost on the arrays in a file, and adds its probabilities and seconds to it.

CatBoost has no build for the project's Python, so this runs in an environment of its own.
"""

import sys
import time

import numpy as np
from catboost import CatBoostClassifier

path, threads = sys.argv[1], int(sys.argv[2])
arrays = np.load(path)
training, labels, test = arrays["training"], arrays["labels"], arrays["test"]
started = time.perf_counter()
model = CatBoostClassifier(thread_count=threads, verbose=0, allow_writing_files=False)
model.fit(training, labels)
seconds = time.perf_counter() - started
np.savez(path, probabilities=model.predict_proba(test), seconds=seconds)
