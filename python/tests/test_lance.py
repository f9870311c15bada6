import pytest

import atlatl


@pytest.fixture(scope="module")
def uri(spark, tmp_path_factory):
    folder = tmp_path_factory.mktemp("lance") / "pages"
    for word in ("old", "new"):
        pages = spark.range(20).selectExpr("id", f"'{word} ' || id AS html")
        pages.write.format("lance").mode("overwrite").save(str(folder))
    return folder


def test_a_version_is_pinned(spark, uri):
    latest = atlatl.LanceTable(spark, uri)
    table = atlatl.LanceTable(spark, uri, version=latest.version - 1)
    picked = table.read("id").where("id = 3").withColumnRenamed("_rowid", "key")

    full = table.fetch(picked, "html", id_column="key", partitions=3, batch_rows=2, batch_bytes=9)

    assert full.select("id", "html").collect() == [(3, "old 3")]
    with pytest.raises(atlatl.AtlatlError, match="may name other rows"):
        latest.fetch(table.read("id"), "html")


def test_ids_of_unknown_origin_must_be_trusted(spark, uri):
    table = atlatl.LanceTable(spark, uri)
    saved = spark.createDataFrame(table.read("id").where("id = 3").collect())

    with pytest.raises(atlatl.AtlatlError, match="trust"):
        table.fetch(saved, "html")
    assert table.fetch(saved, "html", trust_ids=True).first().html == "new 3"


def test_a_missing_table_is_named(spark, tmp_path):
    with pytest.raises(atlatl.AtlatlError, match="nowhere"):
        atlatl.LanceTable(spark, tmp_path / "nowhere")
