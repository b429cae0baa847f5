"""How well each rule finds the symbols below a CPC subgroup.

python -m benchmarks.cpc

Most records of histories/patents/energy-recovery.parquet in $TECHTREND_TEST_DATA list each symbol's ancestors too. So a
symbol's true ancestors are taken to be the earlier subgroups that are listed on every record that has it.
"""

import os
from collections import Counter, defaultdict
from pathlib import Path

import pandas as pd

from techtrend.core.cpc import holds, main_group, subgroup_range

FEWEST_RECORDS = 3
RULES = {
    "ours": holds,
    "same first digits": lambda ancestor, symbol: symbol.startswith(ancestor),
    "ten numbers on": lambda ancestor, symbol: (
        0 <= int(symbol.partition("/")[2][:2]) - int(ancestor[-2:]) < 10
        if ancestor[-3] == "/"
        else symbol.startswith(ancestor)
    ),
    "whole main group": lambda ancestor, symbol: True,
}


def true_tree():
    """Each symbol's ancestors, itself included; and by main group, how many records have each as a deepest symbol."""
    path = Path(os.environ["TECHTREND_TEST_DATA"]) / "histories/patents/energy-recovery.parquet"
    records = [{symbol for symbol in symbols if len(main_group(symbol)) < 8} for symbols in pd.read_parquet(path).cpc]
    records = [record for record in records if all(f"{main_group(symbol)}/00" in record for symbol in record)]
    seen, ancestors = Counter(symbol for record in records for symbol in record), {}
    records = [{symbol for symbol in record if seen[symbol] >= FEWEST_RECORDS} for record in records]
    for record in records:
        for symbol in record:
            earlier = {other for other in record if main_group(other) == main_group(symbol) and other <= symbol}
            ancestors[symbol] = ancestors.get(symbol, earlier) & earlier
    deepest = defaultdict(Counter)
    for record in records:
        for symbol in record.difference(*(ancestors[symbol] - {symbol} for symbol in record)):
            deepest[main_group(symbol)][symbol] += 1
    return ancestors, deepest


def scores():
    ancestors, deepest = true_tree()
    for ancestor in (symbol for symbol in ancestors if not symbol.endswith("/00")):
        counts, listed = deepest[main_group(ancestor)], len(set(subgroup_range(ancestor))) > 1
        for name, rule in RULES.items():
            row = Counter()
            for symbol, count in counts.items():
                true, found = ancestor in ancestors[symbol], rule(ancestor, symbol)
                row.update(below=count * true, missed=count * (true and not found), wrong=count * (found and not true))
            yield {"subtree listed": listed, "rule": name, "subgroups": 1, **row}


if __name__ == "__main__":
    table = pd.DataFrame(scores())
    for groups in (["rule"], ["subtree listed", "rule"]):
        print(table.groupby(groups)[["subgroups", "below", "missed", "wrong"]].sum().astype(int), end="\n\n")
