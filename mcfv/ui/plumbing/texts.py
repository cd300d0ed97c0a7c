"""What a visitor has typed. tab.py keeps a copy with the browser tab."""

from dataclasses import dataclass, field

_MOST_VERSIONS = 20


@dataclass
class Texts:
    """Texts by name. One that was never set is empty."""

    versions: dict[str, list[str]] = field(default_factory=dict)
    """For each name, the text and then those that it displaced."""

    def __getitem__(self, name: str) -> str:
        return self.versions.get(name, [""])[0]

    def __setitem__(self, name: str, text: str) -> None:
        self.versions[name] = [text, *self.earlier(name)]

    def earlier(self, name: str) -> list[str]:
        return self.versions.get(name, [])[1:]

    def displace(self, name: str, text: str) -> None:
        """Put in a text that the visitor did not type, so that theirs can be brought back."""
        others = [old for old in self.versions.get(name, []) if old.strip() and old != text]
        self.versions[name] = [text, *others][:_MOST_VERSIONS]

    def bring_back(self, name: str) -> None:
        """Go to the next earlier text. The present one goes to the end of the line."""
        turned = [*self.earlier(name), self[name]]
        self.versions[name] = [text for text in turned if text.strip()] or [""]
