"""The numbers depend on the config alone, and a change to it reruns no more than it must."""

import re
import shutil

import numpy as np
import pandas as pd
import pypdf
import pytest
import xarray as xr
from matplotlib.image import imread
from tiny import CLAIMS, OWN_CASE, RESULTS, tiny
from workflows import jobs, run_with


def errors(folder):
    return xr.load_dataset(folder / RESULTS)["sup_error"]


def font_types(path):
    fonts = pypdf.PdfReader(path).pages[0]["/Resources"]["/Font"]
    return {font.get_object()["/Subtype"] for font in fonts.values()}


def report_text(folder):
    return " ".join(p.extract_text() for p in pypdf.PdfReader(folder / "reports/report.pdf").pages)


def test_a_second_run_has_nothing_to_do(finished):
    assert "Nothing to be done" in run_with(finished, tiny()).stdout


def test_one_core_writes_the_same_bytes_as_sixteen(empty, is_clean):
    run_with(empty, tiny(), RESULTS, cores=1)
    assert is_clean(empty, RESULTS)


def test_another_seed_gives_other_numbers_even_if_snakemake_lost_its_records(finished, clean_run):
    shutil.rmtree(finished / ".snakemake")
    run_with(finished, tiny(seed=1), RESULTS)
    assert not (errors(finished) == errors(clean_run)).any()


def test_jobs_larger_than_the_memory_budget_run_one_at_a_time(empty):
    done = run_with(empty, tiny(), RESULTS, "--resources", "local_mb=100", cores=16)
    events = re.findall(r"^(Execute|Finished)", done.stdout, re.MULTILINE)
    assert events == ["Execute", "Finished"] * 3


def test_more_replicates_and_a_new_case_run_only_the_new_batches(finished, clean_run):
    def batches():
        return {path: path.stat().st_mtime_ns for path in finished.glob("results/batches/*/*/*")}

    before = batches()
    cases = {"new": {"replicates": 6}, "own": OWN_CASE["own"] | {"replicates": 6}}
    cases["new"] |= {"lipschitz_factor": 3}  # so it is `own` under another name, in one batch
    run_with(finished, tiny({"cases": cases}), RESULTS)

    assert before.items() < batches().items()
    assert {path.name for path in batches().keys() - before.keys()} == {"4-6.nc", "0-6.nc"}
    old, new = errors(clean_run), errors(finished)
    np.testing.assert_array_equal(new.sel(case=old["case"], replicate=old["replicate"]), old)
    assert new.sel(case="own").notnull().all()
    np.testing.assert_array_equal(new.sel(case="own"), new.sel(case="new"))


def test_fewer_replicates_leave_none_behind_and_simulate_nothing(unfinished, is_clean):
    run_with(unfinished, tiny({"cases": {"own": OWN_CASE["own"] | {"replicates": 7}}}), RESULTS)
    assert jobs(run_with(unfinished, tiny(), RESULTS)) == {"aggregate": 1}
    assert is_clean(unfinished, RESULTS)


def test_a_dropped_case_leaves_the_results_the_tables_and_the_report(finished, clean_run):
    assert "d1-alpha1-eta1" in report_text(clean_run)
    assert "simulate" not in jobs(run_with(finished, tiny({"include": []})))
    assert list(errors(finished)["case"]) == ["own"]
    for table in [finished / CLAIMS, *finished.glob("reports/tables/*.csv")]:
        if "case" in (rows := pd.read_csv(table)):  # a figure of limit laws has only a note
            assert set(rows["case"]) == {"own"}
    assert "d1-alpha1-eta1" not in report_text(finished)


def test_a_margin_changes_the_verdicts_and_simulates_nothing(finished, is_clean):
    done = run_with(finished, tiny(verdicts={"rate": 10}), CLAIMS)
    assert jobs(done) == {"regress": 1, "collect": 1}
    assert not is_clean(finished, CLAIMS)
    assert set(pd.read_csv(finished / CLAIMS)["verdict"]) == {"supported"}


def test_the_figures_section_restyles_a_figure_and_simulates_nothing(finished):
    (finished / "my style.mplstyle").write_text("savefig.dpi: 50\nsvg.fonttype: none\n")
    figures = {"column_width": 6, "font_size": 13, "palette": ["#123456", "#abcdef"]}
    figures |= {"formats": ["svg"], "style": "my style.mplstyle"}
    done = run_with(finished, tiny(figures=figures), "rates_logarithm")

    assert jobs(done) == {"plot": 1, "rates_logarithm": 1}
    figure = finished / "reports/figures/rates_logarithm"
    assert imread(figure.with_suffix(".png")).shape[1] == 6 * 50
    drawing = figure.with_suffix(".svg").read_text()
    assert "#123456" in drawing
    assert "13px" in drawing


def test_no_figure_embeds_a_type_3_font(clean_run):
    figures = list(clean_run.glob("reports/figures/*.pdf"))
    assert set().union(*map(font_types, figures)) == {"/Type0"}


@pytest.mark.parametrize(
    ("target", "last_jobs"),
    [
        ("rates", {"plot": 6, "rates": 1}),
        ("report", {"plot": 6, "plot_overview": 1, "report": 1}),
    ],
)
def test_a_study_or_the_report_can_be_asked_for_by_name(empty, target, last_jobs):
    done = run_with(empty, tiny(), target, "--dry-run")
    assert jobs(done) == {"simulate": 2, "aggregate": 1, "regress": 1, **last_jobs}


def test_snakemakes_report_has_each_figure_with_its_caption_and_parameters(finished):
    run_with(finished, tiny(), "--report")
    page = (finished / "report.html").read_text()
    for figure in finished.glob("reports/figures/*.png"):
        assert figure.name in page
    assert "A flat curve means that the rate is sharp." in page
    assert "liplearn.studies.rates.figures" in page
