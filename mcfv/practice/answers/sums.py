"""Working out a sum that stands for a value, such as `(5 + 6.5 + 2.5)/3` or `4 2/3`.

Python's parser finds a sum's shape. Nothing is run: only numbers and five operations are read.
"""

import ast
import math
import operator
import re
import unicodedata
from collections.abc import Callable, Sequence
from itertools import dropwhile

from mcfv.practice.answers.names import Names
from mcfv.practice.answers.words import BREAKS, OPERATORS, SIGNS, is_decimal_comma
from mcfv.reading.text.tokens import Token, text_of

_MOST_TOKENS = 400
_OPENERS = {*SIGNS, *BREAKS, "is", "and"}
_CLOSERS = {*BREAKS, ")", "}", ".", "for", "and"}
_SUPERSCRIPT = re.compile("[⁰¹²³⁴⁵⁶⁷⁸⁹]+")
_MIXED_NUMBER = re.compile(r"(?<![\d./])(\d+) (\d+/\d+)(?![\d./])")
_AS_IN_PYTHON = str.maketrans({"×": "*", "·": "*", "x": "*", "÷": "/", "^": "**", ",": "."})
_OPERATIONS: dict[type[ast.operator], Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
}


def with_sums_worked(tokens: Sequence[Token], names: Names) -> list[Token]:
    """The tokens, with its result in place of each sum that has a clause to itself."""
    worked: list[Token] = []
    at = 0
    while at < len(tokens):
        end = _end_of_sum(tokens, at)
        result = None
        if _is_sum(tokens[at:end]) and not _begins_with_name(tokens, at, names):
            result = _result(text_of(tokens[at:end]))
        if result is None:
            end = max(end, at + 1)
            worked += tokens[at:end]
        else:
            worked.append(Token("number", result, tokens[at].gap))
        at = end
    return worked


def _end_of_sum(tokens: Sequence[Token], start: int) -> int:
    """Where the clause that starts here ends, if it is all arithmetic. Otherwise, `start`."""
    if start > 0 and not _is_among(tokens[start - 1], _OPENERS):
        return start
    if is_decimal_comma(tokens, start - 1):
        return start
    depth = 0
    for at in range(start, min(start + _MOST_TOKENS, len(tokens))):
        token = tokens[at]
        if token.kind == "(":
            depth += 1
        elif token.kind == ")" and depth > 0:
            depth -= 1
        elif not (token.kind == "number" or _is_operation(token) or is_decimal_comma(tokens, at)):
            return at if _is_among(token, _CLOSERS) else start
    return len(tokens) if len(tokens) - start <= _MOST_TOKENS else start


def _is_among(token: Token, kinds_and_words: set[str]) -> bool:
    return token.kind in kinds_and_words or token.text in kinds_and_words


def _is_operation(token: Token) -> bool:
    return token.text in OPERATORS or token.text == "x" or bool(_SUPERSCRIPT.fullmatch(token.text))


def _is_sum(clause: Sequence[Token]) -> bool:
    """Whether it is more than a number, or a row of numbers such as `1.5 -2`."""
    text = text_of(clause)
    if "+-" in text:  # which may mean ±
        return False
    terms = list(dropwhile(lambda token: token.kind != "number", clause))
    is_mixed_number = _MIXED_NUMBER.fullmatch(text.lstrip("+- ")) is not None
    return is_mixed_number or any(map(_adds_a_term, terms[1:]))


def _adds_a_term(token: Token) -> bool:
    """Whether it is an operation or, as in `5+6` and `2(3)`, joins on to what comes before."""
    return _is_operation(token) or (not token.gap and token.text[0] in "+-(")


def _begins_with_name(tokens: Sequence[Token], start: int, names: Names) -> bool:
    """Whether a state called `1-2` stands here, or a numbered one and its value: `1 - 2.5`."""
    place, name_end = names.longest(tokens, start)
    if name_end > start + 1:
        return True
    follows_sign = start > 0 and tokens[start - 1].kind in SIGNS
    following = tokens[start + 1]
    could_be_value = following.kind in ("-", "number") and not following.text.startswith("+")
    return place is not None and could_be_value and not follows_sign


def _result(text: str) -> str | None:
    """The sum's value, to as many decimals as any of its numbers and at least two."""
    code = _MIXED_NUMBER.sub(r"(\1+\2)", text.translate(_AS_IN_PYTHON))
    code = _SUPERSCRIPT.sub(lambda power: "**" + unicodedata.normalize("NFKC", power[0]), code)
    code = re.sub(r"(?<=[\d)])\(", "*(", code)
    places = max([2, *map(len, re.findall(r"\.(\d+)", code))])
    try:
        value = _value(ast.parse(code, mode="eval").body)
    except (SyntaxError, ValueError, ArithmeticError):
        return None
    return f"{value + 0.0:.{places}f}"


def _value(node: ast.expr) -> float:
    match node:
        case ast.Constant(int() | float() as number):
            return float(number)
        case ast.UnaryOp(ast.UAdd(), operand):
            return _value(operand)
        case ast.UnaryOp(ast.USub(), operand):
            return -_value(operand)
        case ast.BinOp(left, sign, right) if type(sign) in _OPERATIONS:
            return _OPERATIONS[type(sign)](_value(left), _value(right))
    raise ValueError("not arithmetic")
