import pytest

import atlatl


def ids(matches):
    return [match.match_id for match in matches.orderBy("rank").collect()]


@pytest.fixture
def query(rows):
    return rows.where("id = 5").select("id", "v")


def test_matches_come_with_rank_and_payload(query, index, nearest):
    matches = atlatl.nearest_join(query, index, vector="v", k=4, exact=True, payload="title")

    assert matches.columns == ["id", "v", "match_id", "distance", "rank", "title"]
    assert ids(matches) == nearest(5)[:4]


def test_a_filter_applies_and_the_query_itself_can_be_left_out(query, index, nearest):
    matches = atlatl.nearest_join(
        query, str(index), vector="v", k=3, filter="lang == 'fr'", exclude_self="id", recall=1
    )

    assert ids(matches) == [id for id in nearest(5) if id % 3 == 2][1:4]


def test_a_query_without_matches_can_be_kept(query, index):
    matches = atlatl.nearest_join(
        query, index, vector="v", max_distance=0, exclude_self="id", keep_unmatched=True
    )

    assert ids(matches) == [None]


def test_a_dataframe_can_be_searched(query, rows, nearest):
    others = rows.selectExpr("id AS key", "v AS w")
    matches = atlatl.nearest_join(
        query, others, vector="v", id="key", index_vector="w", metric="l2", k=3, exact=True
    )

    assert ids(matches) == nearest(5)[:3]


def test_wrong_calls_fail_before_any_action(query, rows, index, tmp_path):
    with pytest.raises(atlatl.SnapshotNotFoundError):
        atlatl.nearest_join(query, tmp_path, vector="v")
    with pytest.raises(atlatl.InvalidQueryError, match="k is 0"):
        atlatl.nearest_join(query, index, vector="v", k=0)
    with pytest.raises(atlatl.ConfigValidationError, match="id="):
        atlatl.nearest_join(query, rows, vector="v")
