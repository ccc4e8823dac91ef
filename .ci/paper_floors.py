"""Reads the JSON of `geons reproduce --quick`, and fails if a mean error is above its ceiling."""

import json
import sys
from statistics import mean

# In percent, over the five categories: training, validation, and test or localisation.
CEILINGS = {
    ("matching", "tuned"): (6, 6, 8),
    ("matching", "standard"): (1, 1, 1),
    ("recognition", "tuned"): (1, 2.5, 7),
    ("recognition", "standard"): (1, 1, 4),
}

if __name__ == "__main__":
    tables = {table["paper"]: table for table in json.load(sys.stdin)["tables"]}
    is_within = True
    for (paper, method), ceilings in CEILINGS.items():
        errors = [round(mean(column), 1) for column in zip(*tables[paper][method], strict=True)]
        print(f"{paper}, {method}: {errors} % against at most {list(ceilings)}")
        is_within &= all(error <= ceiling for error, ceiling in zip(errors, ceilings, strict=True))
    sys.exit(0 if is_within else 1)
