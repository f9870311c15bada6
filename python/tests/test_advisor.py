from html.parser import HTMLParser

import atlatl


def test_advice_is_text_in_a_terminal_and_a_framed_page_in_a_notebook(spark):
    pages = spark.range(100).selectExpr("id", 'sha2(string(id), 512) AS `"><b>`')
    advice = atlatl.advise(pages.repartition(3, "id"))
    tags = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))

    parser.feed(advice._repr_html_())

    assert '"><b>' in repr(advice)
    assert [(tag, attributes["srcdoc"]) for tag, attributes in tags] == [("iframe", advice.html)]
