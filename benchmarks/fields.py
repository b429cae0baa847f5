"""How well a sentence alone finds a field's patents, with CPC classes as the truth.

    python -m benchmarks.fields

The matching learns from the patents' own classes, so only the row that hides them is independent of the truth.
Its settings were chosen on the development fields.
"""

import os
import tempfile
from pathlib import Path

import pandas as pd

import techtrend
from techtrend.analysis.fields.membership import judge_documents
from techtrend.analysis.phrases.matching import holds
from techtrend.core.settings.fields import FieldSettings
from techtrend.tasks.documents.selection import Selection, select_documents
from techtrend.tasks.runtime.context import reading

SCORED = {"batteries and energy storage": ["H01M", "H02J7"]}
DEVELOPMENT = {
    "nuclear reactors and nuclear power": ["G21"],
    "speech recognition and synthesis": ["G10L"],
    "drones and unmanned aircraft": ["B64", "G08G5"],
    "road traffic control": ["G08G1", "E01F9"],
    "video games": ["A63F13"],
    "robots and robotic arms": ["B25J"],
    "healthcare and medical diagnosis": ["G16H", "A61"],
    "wireless networks and mobile communication": ["H04W", "H04B7", "H04B1"],
    "3D graphics rendering": ["G06T15", "G06T17", "G06T1/20", "G06T11/40"],
    "fertilisers and soil improvement": ["C05", "C09K17"],
    "cryptography and computer security": ["H04L9", "G06F21", "H04L63"],
    "video coding and compression": ["H04N19"],
    "cooling for computers and data centres": ["H05K7/20", "G06F1/20"],
}


def scores(families, fields, encoder):
    unclassed = families.assign(classes=[[]] * len(families))
    graded = {
        "any CPC code": families["classes"].map(len) > 0,
        # Section Y only tags documents for other purposes. With nothing else, the true class is not in the export.
        "a code outside section Y": families["classes"].map(lambda codes: any(code[0] != "Y" for code in codes)),
    }
    for about, classes in fields.items():
        field, answer = FieldSettings(about=about), FieldSettings(about=about, cpc=classes)
        true = families["classes"].map(lambda codes, answer=answer: any(map(answer.has_class, codes)))
        by_words = pd.concat([holds(families["text"], group) for group in field.search_groups()], axis=1).all(axis=1)
        found = {
            "techtrend": judge_documents(families, field, encoder)["inside"],
            "techtrend, classes hidden": judge_documents(unclassed, field, encoder)["inside"],
            "the sentence's words": by_words,
        }
        for among, known in graded.items():
            for method, inside in found.items():
                right = (inside & true).sum()
                yield about, among, method, right / max((inside & known).sum(), 1), right / true.sum()


def main():
    with tempfile.TemporaryDirectory() as home:
        techtrend.ingest("patents", Path(os.environ["TECHTREND_TEST_DATA"]) / "patents", home=home)
        context = reading(home=home)
        families = select_documents(context, Selection(everyone=True)).query("used")
        for title, fields in ("Scored", SCORED), ("Development fields, mean", DEVELOPMENT):
            columns = ["field", "among families with", "method", "precision", "recall"]
            table = pd.DataFrame(scores(families, fields, context.encoder), columns=columns)
            print(f"\n{title}\n{table.groupby(columns[1:3])[columns[3:]].mean().round(3)}")


if __name__ == "__main__":
    main()
