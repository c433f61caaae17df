"""Prints how often 95% intervals hold the truth, and how often differences mislead."""

from support.populations import Population, coverage, false_differences

from c45py.evaluate.measure_names import MEASURES

RUNS = 2000
SAMPLES = {
    "1,000 cases": (Population((0.7, 0.3)), 1000),
    "100 cases": (Population((0.7, 0.3)), 100),
    "300, tied": (Population((0.7, 0.3), is_coarse=True), 300),
    "500, 3% positive": (Population((0.97, 0.03), 2), 500),
    "200, 3% errors": (Population((0.6, 0.4), 3), 200),
    "300, 4 classes": (Population((0.5, 0.3, 0.1, 0.1), 2), 300),
    "200, 20 classes": (Population((0.08, 0.02) * 10, 3), 200),
    "60 groups of 8": (Population((0.7, 0.3), group_size=8), 480),
}

if __name__ == "__main__":
    for simulate in (coverage, false_differences):
        columns = [simulate(*sample, RUNS) for sample in SAMPLES.values()]
        print(f"\n| {simulate.__name__} | {' | '.join(SAMPLES)} |\n|---|{'--:|' * len(SAMPLES)}")
        for name, measure in MEASURES.items():
            print(f"| {measure.title} | {' | '.join(f'{100 * c[name]:.1f}' for c in columns)} |")
