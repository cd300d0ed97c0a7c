"""Reading the app's tables back from their HTML."""

import re
from xml.etree import ElementTree

import pandas as pd


def cells(html):
    """A table's text, by its first column and its headings."""
    rows = ElementTree.fromstring(html).iter("tr")
    header, *body = (["".join(cell.itertext()) for cell in row] for row in rows)
    return pd.DataFrame(body, columns=header).set_index(header[0])


def shown(at):
    """The first table that an AppTest shows, as text."""
    bodies = (element.proto.body for element in at.main.get("html"))
    found = (re.search('(?s)<div class="mcfv-numbers".*?</div>', body) for body in bodies)
    return cells(next(filter(None, found))[0])


def as_numbers(table):
    """NaN stands for a cell that is not a plain number."""
    return table.replace({"−": "-", ",": ""}, regex=True).apply(pd.to_numeric, errors="coerce")
