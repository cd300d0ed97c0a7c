"""One line: its steps, and what stood around them."""

from dataclasses import dataclass, field


@dataclass(slots=True)
class Line:
    number: int
    steps: str
    """What is left once the prefixes and the notes are known."""
    more: list[str] = field(default_factory=list)
    """The steps of the lines that it runs on to, until they are joined to its own."""
    prefixes: list[str] = field(default_factory=list)
    """What stood before the steps, as it would begin a state's name if it were part of one."""
    heading: str = ""
    repeats: int = 0
    """How many episodes it stands for, if it says."""
    is_cut_off: bool = False
    may_run_on: bool = False
    """Whether the text leaves it open if the next line carries this one on."""
    unknown_note: str = ""
    """Words beside the steps that are of no known kind, and so may be a count."""
    section: int = 0
    """Changes at each heading."""
    paragraph: int = 0

    @property
    def last(self) -> str:
        return self.more[-1] if self.more else self.steps
