"""The one figure that spans all studies."""

import pandas as pd
import seaborn as sns

from liplearn.plotting.curves import draw_exponents
from liplearn.plotting.panels import Drawing, panels, shared_legend

ROLES = {"test": "assumptions hold", "control": "one is broken on purpose"}
VERDICTS = {"supported": "C2", "inconclusive": "0.75", "contradicted": "C3"}


def overview(claims: pd.DataFrame) -> Drawing:
    figure, (rates, verdicts) = panels(1, 2, aspect=1.25)
    predictions = claims[(claims["rule"] == "rate") & (claims["role"] != "extension")]
    kinds = predictions["role"].map(ROLES)
    draw_exponents(rates, predictions.assign(kind=kinds), "kind")
    shared_legend(figure)
    rates.set(title="Rates of convergence")

    tests = claims[claims["role"] == "test"]
    if len(tests):
        sns.histplot(
            tests,
            y="claim",
            hue="verdict",
            hue_order=list(VERDICTS),
            palette=VERDICTS,
            multiple="stack",
            shrink=0.8,
            linewidth=0,
            alpha=1,
            ax=verdicts,
        )
        sns.move_legend(verdicts, "lower right", title=None)
    verdicts.set(title="Verdicts where the assumptions hold", xlabel="measurements", ylabel=None)
    return Drawing(figure, claims)
