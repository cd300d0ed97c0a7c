from functools import partial

import pytest

from mcfv.ui.plumbing import cache, housekeeping


@pytest.fixture
def visit(monkeypatch):
    """Ask for a key as the visitor who holds this dict. `visit.computed` lists the misses."""

    def compute(key, _):
        visit.computed.append(key)
        return key.upper()

    def visit(held, key, job="Test"):
        monkeypatch.setattr(cache, "_held", lambda: held)
        return cache.cached(job, key, partial(compute, key), lambda _: cache.MOST_BYTES // 2)

    visit.computed = []
    return visit


def test_visitors_share_a_result_until_the_last_one_leaves(visit):
    one, two = {}, {}
    assert [visit(one, "a"), visit(two, "a")] == ["A", "A"]
    assert visit.computed == ["a"]
    one.clear()
    two.clear()
    visit({}, "a")
    assert visit.computed == ["a", "a"]


def test_the_least_recently_used_result_goes_when_the_budget_is_spent(visit):
    visitors = {key: {} for key in "abc"}
    assert [visit(visitors[key], key) for key in "abacab"] == list("ABACAB")
    assert visit.computed == list("abcb")


def test_a_visitors_own_results_never_push_each_other_out(visit):
    held = {}
    for key in "abcabc":
        visit(held, key, job=key)
    assert visit.computed == list("abc")


def test_pages_work_when_memory_is_short_and_there_is_no_server(app, monkeypatch):
    monkeypatch.setattr(housekeeping, "BUDGET", 0)
    assert app(world="loop", n="3", seed="41").summary
