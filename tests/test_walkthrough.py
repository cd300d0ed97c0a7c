from mcfv import Episodes
from mcfv.results.walkthrough import Cursor

START = Cursor(Episodes.from_pairs([[("A", 1), ("B", 2)], [("A", 3)]]), 1, 0)


def test_returns_go_backwards_then_averages_forwards_and_back_retraces_them():
    path = [START]
    while not path[-1].all_done:
        path.append(path[-1].next())
    assert [(at.episode, at.step, at.seen) for at in path] == [
        *[(1, None, 0), (1, 1, 0), (1, 0, 0), (1, 0, 1), (1, 1, 2)],
        *[(2, None, 2), (2, 0, 2), (2, 0, 3)],
    ]
    assert [at.back() for at in path] == [START, *path[:-1]]
    assert path[-1].next() == path[-1].finish() == path[-1].play() == path[-1]


def test_finish_ends_this_episode_and_then_the_next():
    assert [at.seen for at in (START.next().finish(), START.finish().finish())] == [2, 3]


def test_playing_a_long_run_takes_few_beats_of_whole_episodes():
    at = Cursor(Episodes.from_pairs([[("A", 1)]] * 50_000), 1, 0)
    for _ in range(110):
        at = at.play()
        assert at.episode_done
    assert at.all_done
