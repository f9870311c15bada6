import inspect
import json
import re
import zipfile
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from pyspark.errors import AnalysisException

import atlatl


@pytest.fixture
def write(rows, tmp_path):
    return partial(atlatl.write_sharded, rows, tmp_path, id="id", vector="v")


def test_options_reach_the_snapshot(write):
    steps = []
    result = write(
        payload="title",
        metric="dot",
        dim=np.int64(8),
        backend="lance",
        index_options={"M": 12},
        shards=np.int32(2),
        recall=np.float32(0.5),
        seed=2**40,
        sample_size=100,
        batch_size=50,
        max_writes_per_second=1000,
        verify_routing=False,
        labels={"run": 7, "final": True},
        progress=lambda step, done, total: steps.append(step),
    )

    assert (result.rows, result.dim, result.metric, result.backend) == (300, 8, "dot", "lance")
    assert result.labels == {"run": "7", "final": "true"}
    assert [shard.number for shard in result.shards] == [0, 1]
    assert all(shard.rows and shard.bytes and shard.checkpoint_id for shard in result.shards)
    assert set(steps) == set(result.timings)
    manifest = Path(result.manifest_location).read_text()
    for stored in (str(2**40), '"12"', '"title"', "0.5"):
        assert stored in manifest


def test_each_java_option_has_a_keyword(spark):
    writer = spark._jvm.dev.atlatl.spark.build.IndexWriter._java_lang_class
    methods = {m.getName() for m in writer.getMethods() if m.getReturnType() == writer}
    options = {re.sub("([A-Z])", r"_\1", method).lower() for method in methods}
    keywords = set(inspect.signature(atlatl.write_sharded).parameters)

    assert options - keywords == {"to", "sharding", "label", "index_option", "storage_option"}


def test_each_java_exception_has_its_class():
    names = "\n".join(zipfile.ZipFile(atlatl.jar()).namelist())
    exceptions = re.findall(r"^dev/atlatl/(\w+)Exception.class", names, re.MULTILINE)

    assert "BadRows" in exceptions
    assert all(issubclass(getattr(atlatl, f"{it}Error"), atlatl.AtlatlError) for it in exceptions)


def test_centroids_and_hyperplanes_may_be_arrays_or_lists(write, vectors):
    right = int((vectors[:, 0] > 0).sum())

    clustered = write(centroids=np.eye(1, 8) * [[1], [-1]])
    hashed = write(hyperplanes=[[1] + [0] * 7], shards=2)

    assert [shard.rows for shard in clustered.shards] == [right, 300 - right]
    assert hashed.strategy == "lsh"
    assert {shard.rows for shard in hashed.shards} == {right, 300 - right}


def test_cel_variables_may_name_other_columns(write):
    result = write(cel="language == 'en' ? 0u : 1u", cel_columns={"language": "lang"}, shards=2)

    assert [shard.rows for shard in result.shards] == [100, 200]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"shards": 0}, "shard count is 0"),
        ({"metric": "manhattan"}, "Unknown metric"),
        ({"backend": "faiss"}, "faiss"),
        ({"strategy": "random"}, "Unknown strategy"),
        ({"strategy": "explicit", "shards": 2}, "needs shard_column"),
        ({"cel": "0u"}, "needs shards"),
        ({"cel": "0u", "hash_bits": 3}, "cel belongs to the strategy cel, not to lsh"),
        ({"centroids": [[1] * 8], "shards": 2}, "Leave shards out"),
        ({"centroids": [1, 2]}, "rows of finite numbers"),
        ({"centroids": [[float("nan")] * 8]}, "rows of finite numbers"),
        ({"centroids": [[None] * 8]}, "rows of finite numbers"),
        ({"centroids": [None]}, "rows of finite numbers"),
        ({"payload": "nothing"}, "nothing"),
        ({"storage_options": {"endpont": "x"}}, "Unknown storage option"),
    ],
)
def test_a_wrong_option_is_a_value_error_that_names_it(write, options, message):
    with pytest.raises(ValueError, match=message) as caught:
        write(**options)

    assert type(caught.value) is atlatl.ConfigValidationError


def test_bad_rows_fail_a_build_unless_allowed(rows, tmp_path):
    broken = rows.selectExpr("id", "if(id = 17, null, v) AS v")
    write = partial(atlatl.write_sharded, broken, tmp_path, id="id", vector="v")

    with pytest.raises(atlatl.BadRowsError, match="17"):
        write()
    result = write(max_bad_rows=0, max_bad_fraction=0.01)

    assert (result.rows, result.skipped_rows) == (299, 1)
    assert "17" in result.skipped_examples[0]


def test_a_wrong_shard_number_is_a_shard_assignment_error(write):
    with pytest.raises(atlatl.ShardAssignmentError):
        write(shard_column="id", shards=2)


def test_sparks_own_errors_stay_as_they_are(spark):
    with pytest.raises(AnalysisException), atlatl._jvm.Jvm(spark, "test").errors():
        spark.range(1).select("nothing")


def test_a_build_that_lost_a_race_can_be_published(spark, write, tmp_path):
    rival = write(publish=False)

    def publish_rival(step, done, total):
        if done and not (tmp_path / "_CURRENT").exists():
            atlatl.publish(spark, tmp_path, rival.snapshot)

    with pytest.raises(atlatl.PublishCurrentError) as caught:
        write(progress=publish_rival)
    atlatl.publish(spark, tmp_path, caught.value.snapshot)

    assert not rival.published
    assert json.loads((tmp_path / "_CURRENT").read_text())["current"] == caught.value.snapshot
    with pytest.raises(atlatl.PublishRefusedError):
        write(metric="l2")
    assert write(metric="l2", force=True).published
