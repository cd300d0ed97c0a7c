"""An episode's chain of states, rewards and returns, as an SVG picture."""

from html import escape
from typing import NamedTuple

from mcfv.arithmetic import DEFAULT_NOTATION, Notation, symbol
from mcfv.basics.rounding import number, signed
from mcfv.charts.palette import PAPER, PRINT_INK, colours_of, ink_on
from mcfv.charts.pictures import title_of
from mcfv.charts.text import ems, for_xml, short_names
from mcfv.estimation import Estimate

_FONT = 18
_MARGIN, _HEADER, _ROW = 20, 76, 112
_WIDEST = 1200
_FIRST_STEPS, _LAST_STEPS = 16, 7
"""What is kept of a long episode."""
_LONGEST_NAME = 22
_GREY = "#666666"


def chain_svg(result: Estimate, episode: int, notation: Notation = DEFAULT_NOTATION) -> bytes:
    """The steps in rows, like lines of text. A long episode loses its middle."""
    data = result.episodes
    span = data.span(episode)
    length = span.stop - span.start
    ks = list(range(min(length, _FIRST_STEPS + _LAST_STEPS + 1)))
    if len(ks) < length:
        ks = [*range(_FIRST_STEPS), *range(length - _LAST_STEPS, length)]
    states = [data.labels[data.codes[span.start + k]] for k in ks]
    colours = colours_of(data, states)
    names = dict(zip(colours, short_names(list(colours), _LONGEST_NAME), strict=True))

    links = []
    for k, state in zip(ks, states, strict=True):
        if k == length - _LAST_STEPS and len(ks) < length:
            links.append(_words(f"… {length - len(ks):,} steps …"))
        step = span.start + k
        visit = "first visit" if data.first_visits.counted[step] else "repeat"
        gain = f"{symbol('G', k)} = {number(result.returns[step])}"
        node = _state(names[state], colours[state], gain, visit, result.chosen.counted[step])
        links.append(_then(node, _arrow(f"{notation.reward(k)} = {signed(data.rewards[step])}")))
    links[-1] = _then(links[-1], _words("cut off" if data.cut_off[episode - 1] else "end"))
    title = f"Episode {episode:,}: {title_of(result)}"
    return _page(title, f"{notation.rule}. The returns of filled states are averaged.", links)


class _Piece(NamedTuple):
    """Some SVG whose left edge is at x = 0, and whose arrows are at y = 0."""

    svg: str
    width: float


def _then(first: _Piece, second: _Piece) -> _Piece:
    return _Piece(first.svg + _moved(second.svg, first.width, 0), first.width + second.width)


def _state(name: str, colour: str, gain: str, visit: str, counts: bool) -> _Piece:
    pill = _width(name) + 28
    width = max(pill, _width(gain), 4 * _FONT)
    fill = f'fill="{colour}"' if counts else 'fill="none" stroke-dasharray="5 3"'
    parts = [
        f'<rect x="{(width - pill) / 2:.0f}" y="-17" width="{pill:.0f}" height="34" rx="17" '
        f'stroke="{colour}" stroke-width="2" {fill}/>',
        _text(name, width / 2, 6, colour=ink_on(colour) if counts else PRINT_INK),
        _text(gain, width / 2, 42, colour=PRINT_INK if counts else _GREY),
        _text(visit, width / 2, 62, size=14, colour=_GREY),
    ]
    return _Piece("".join(parts), width)


def _arrow(reward: str) -> _Piece:
    width = round(_width(reward, 16)) + 12
    shaft = f'<path d="M4 0H{width - 10}" stroke="{_GREY}" stroke-width="2"/>'
    head = f'<path d="M{width - 3} 0l-10 -5v10z" fill="{_GREY}"/>'
    return _Piece(shaft + head + _text(reward, width / 2, -11, size=16), width)


def _words(words: str) -> _Piece:
    width = _width(words) + 18
    return _Piece(_text(words, width / 2, 6, colour=_GREY), width)


def _page(title: str, subtitle: str, links: list[_Piece]) -> bytes:
    rows = [links[0]]
    for link in links[1:]:
        if rows[-1].width + link.width <= _WIDEST:
            rows[-1] = _then(rows[-1], link)
        else:
            rows.append(link)
    widest = max(_width(title, 22), _width(subtitle, 16), *(row.width for row in rows))
    width, height = round(widest) + 2 * _MARGIN, _MARGIN + _HEADER + _ROW * len(rows)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="Helvetica, Arial, sans-serif">',
        f'<rect width="{width}" height="{height}" fill="{PAPER}"/>',
        _text(title, _MARGIN, _MARGIN + 18, size=22, anchor="start"),
        _text(subtitle, _MARGIN, _MARGIN + 44, size=16, anchor="start"),
        *(
            _moved(row.svg, _MARGIN, _MARGIN + _HEADER + 24 + _ROW * i)
            for i, row in enumerate(rows)
        ),
        "</svg>\n",
    ]
    return "\n".join(parts).encode()


def _width(text: str, size: int = _FONT) -> float:
    """Arial is wider than the page's typeface."""
    return 1.14 * ems(text) * size


def _moved(svg: str, x: float, y: float) -> str:
    return f'<g transform="translate({x:.0f} {y:.0f})">{svg}</g>'


def _text(
    text: str,
    x: float,
    y: float,
    size: int = _FONT,
    colour: str = PRINT_INK,
    anchor: str = "middle",
) -> str:
    return (
        f'<text x="{x:.0f}" y="{y}" font-size="{size}" fill="{colour}" text-anchor="{anchor}">'
        f"{escape(for_xml(text))}</text>"
    )
