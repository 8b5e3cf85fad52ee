import io

import pandas as pd
import pytest

from tests.pdflatex import faults

pytestmark = [pytest.mark.browser, pytest.mark.slow]

SHORT = "compare?sample=synthetic&compare.to=2019-03-31&compare.days=7&compare.methods=vmd-rf"


def test_one_button_ablates_a_method_and_a_refresh_keeps_the_result(app, tmp_path):
    app.open(f"{SHORT}&compare.view=Ablation&compare.repeats=2")
    app.click("Remove each part in turn")
    app.page.reload()
    app.idle()
    table = pd.read_csv(io.BytesIO(app.download("CSV", "ablation")))
    assert table.method.tolist() == ["vmd-rf", "vmd-rf without VMD"]
    assert (table["MAE sd"] > 0).all()
    assert len(app.traces("ablation-seeds")[1]["x"]) == 4
    source = app.download("LaTeX", "ablation").decode()
    assert r"\textbf{\boldmath" in source and faults(source, tmp_path) == []

    app.choose("compare.view", "Findings")
    modes = pd.read_csv(io.BytesIO(app.download("CSV", "finding-0")))
    assert modes.Mode.tolist() == [1, 2, 3, 4, 5]
    assert not app.errors
