import re
import runpy
import sys
from pathlib import Path

import pytest
from huggingface_hub import hf_hub_download

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def run(spark, tmp_path, monkeypatch, capsys):
    def run_example(name, *arguments):
        monkeypatch.setattr(sys, "argv", [name, str(tmp_path / "data"), *map(str, arguments)])
        runpy.run_path(str(EXAMPLES / name), run_name="__main__")
        return capsys.readouterr().out

    return run_example


def test_text_search(run):
    output = run("text_search.py")

    assert "How do I make bread?  1. Knead the dough" in output
    assert "My bicycle has a flat.  1. Patch the inner tube" in output


def test_text_search_with_own_texts_and_a_model_folder(run, tmp_path):
    (tmp_path / "model/onnx").mkdir(parents=True)
    for name in ("tokenizer.json", "onnx/model.onnx"):
        (tmp_path / "model" / name).symlink_to(hf_hub_download("Xenova/all-MiniLM-L6-v2", name))
    texts = tmp_path / "texts.txt"
    texts.write_text("Cats purr.\n\nTrains run on rails.\nCats purr.\n")

    output = run("text_search.py", "--model", tmp_path / "model", "--texts", texts, "--ask=kitten")

    assert "kitten  1. Cats purr." in output
    assert "kitten  2. Trains" in output


def test_tenant_routing(run):
    output = run("tenant_routing.py")

    assert "[1000, 1000, 2000]" in output
    for number, tenant in enumerate(["acme", "corp", "ant", "bee"]):
        ids = re.search(rf"{tenant}: \[(.*)]", output)[1].split(",")
        assert [int(id) % 4 for id in ids] == [number] * 3


def test_heavy_columns(run):
    output = run("heavy_columns.py")

    carried, automatic, by_hand = map(int, re.findall(r"200 rows, (\d+) bytes", output))
    assert carried > 100 * max(automatic, by_hand)
    assert "html" in output
