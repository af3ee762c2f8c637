"""Files and folders that memory names, which git once tracked and are now gone.

Most paths in memory never were in git (build output, other machines, examples), so absence alone says nothing.
"""

import posixpath
import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from memtend.recheck import wording
from memtend.recheck.history import History
from memtend.recheck.moves import PathFate, fate_of_file, fate_of_folder, folders_of
from memtend.recheck.pages import Mention, Pages
from memtend.recheck.stale import Stale
from memtend.recheck.written import Ages

_SPACED = r"(?<=`)[\w.-]{1,80}/[\w./-]{0,200}+ [\w./ -]{0,200}\.\w{1,5}(?=`)"
_PLAIN = r"[\w.+-]++(?:[/\\](?:[\w.@+-]|\[[\w.]+\]|(?<=/)\(\w+\))++)*+(?:/|\\(?![\"']))?"
_PATH = re.compile(rf"(?<![\w/\\.@~$}}>+-])(?<![\w/]\*)@?(?P<it>{_PLAIN})(?![\w{{$]|(?<![/\\])(?:<\w|\*[.\w]))")
_WORD_LIKE_A_PATH = re.compile(r"(?m)^[^\n/\\.]*+[/\\.].*")
_SPACED_PATH = re.compile(f"(?P<it>{_SPACED})")
_DRAWING = re.compile(r"[├└│┣┗┃]|[|`+\\]-- ")


def stale_paths(pages: Pages, history: History, ages: Ages) -> Iterator[Stale]:
    return _Search(history, ages).run(pages)


class _Names:
    """Files and their folders, to be looked up by how they end."""

    def __init__(self, files: Iterable[str]) -> None:
        files = set(files)
        parents = {file.rpartition("/")[0] for file in files}
        self.paths = files | {folder for parent in parents for folder in folders_of(f"{parent}/")}
        self.by_name: dict[str, list[str]] = {}
        for path in self.paths:
            self.by_name.setdefault(path.rpartition("/")[2], []).append(path)

    def ending_in(self, name: str) -> list[str]:
        alike = self.by_name.get(name.rpartition("/")[2], ())
        return sorted(path for path in alike if f"/{path}".endswith(f"/{name}"))


class _Search:
    def __init__(self, history: History, ages: Ages) -> None:
        self._history = history
        self._ages = ages

    def run(self, pages: Pages) -> Iterator[Stale]:
        suspects = {mention: gone for mention in self._mentions(pages) if (gone := self._once_meant(mention))}
        if not suspects:
            return
        asked = {path for mention, gone in suspects.items() for path in (*gone, *_readings(mention))}
        # A pattern for folders matches a path that is not on disk only if it ends in a slash.
        ignored = self._history.witness.ignored([path + end for path in asked for end in ("", "/")])
        self._ages.prepare(suspects)
        for mention, gone in suspects.items():
            is_ignored = any(path in ignored or f"{path}/" in ignored for path in (*gone, *_readings(mention)))
            if not is_ignored and (stale := self._judge(mention, gone)):
                yield stale

    def _mentions(self, pages: Pages) -> Iterator[Mention]:
        words = "\n".join(_WORD_LIKE_A_PATH.findall(pages.words))
        names = {_normal(text) for text in _PATH.findall(words) if _is_like_a_path(text)}
        may_be_spaced = re.search(r"(?m)`[\w.-]+/[\w./-]*$", words)
        texts = (page.document.text for page in pages.all if may_be_spaced)
        spaced = {name for text in texts for name in re.findall(f"`({_SPACED})", text)}
        if not spaced and names <= self._history.files:
            return
        last_parts = {posixpath.basename(name) for name in names | spaced} & self._gone.by_name.keys()
        for pattern in (_PATH, _SPACED_PATH):
            for mention, _ in pages.matches(pattern, last_parts):
                text = mention.text.rstrip(".")
                if _is_like_a_path(text) and posixpath.basename(_normal(text)) in last_parts:
                    yield Mention(mention.page, mention.index, mention.start, mention.start + len(text))

    @cached_property
    def _present(self) -> _Names:
        return _Names(self._history.files)

    @cached_property
    def _gone_files(self) -> list[str]:
        return sorted(self._history.log.changes.keys() - self._history.files)

    @cached_property
    def _gone(self) -> _Names:
        return _Names(self._gone_files)

    def _once_meant(self, mention: Mention) -> list[str]:
        """The paths that the name may have meant; none if it still means something."""
        readings, name = _readings(mention), _normal(mention.text)
        if any(path in self._present.paths or self._history.witness.is_on_disk(path) for path in readings):
            return []
        exact = [path for path in readings if path in self._gone.paths]
        says_where = _is_anchored(mention) or ("/" in name and exact and not _is_drawn(mention))
        if not says_where and self._present.ending_in(name):
            return []
        if _is_something_else(mention):
            return []
        may_be_deeper = not says_where and (mention.text.endswith("/") or "." in posixpath.basename(name))
        meant = [path for path in self._gone.ending_in(name) if _is_near(path, mention)] if may_be_deeper else []
        links = self._history.log.links
        meant = [path for path in meant or exact if not any(part in links for part in (path, *folders_of(path)))]
        return meant if meant and mention.is_a_claim else []

    def _judge(self, mention: Mention, meant: list[str]) -> Stale | None:
        history, name = self._history, _normal(mention.text)
        written = self._ages.written(mention)
        steps = {path: min(map(self._last_step, self._files_of(path))) for path in meant}
        path = min(meant, key=steps.__getitem__)
        step, is_exact = steps[path], path in _readings(mention)
        was_true = step < written
        namesakes = [] if _is_anchored(mention) else self._present.ending_in(name)
        is_plain = is_exact and "/" in name and not namesakes and not _is_drawn(mention)
        is_example = wording.gives_an_example(mention.before)
        if (not was_true and (is_example or not is_plain)) or (is_example and "/" not in name):
            return None
        if _is_drawn(mention) and not mention.before:  # the top of a diagram is often the repository's own name
            return None
        files = [file for file in self._files_of(path) if self._last_step(file) < max(written, step + 1)]
        fate = fate_of_file(history, path) if files == [path] else fate_of_folder(history, path, files)
        if fate is None or (namesakes and not fate.now):
            return None
        replacement = _as_written(mention, path, fate)
        if not replacement and re.match(r"`?\]\(", mention.after):
            return None  # a link's target speaks for its label
        if replacement and re.search(rf"(?<![\w/.-]){re.escape(replacement)}(?![\w/-])", mention.line):
            return None  # the line gives both names
        has_rivals = sum(other < written for other in steps.values()) > 1 or set(namesakes) - {fate.now}
        fits = not _is_drawn(mention) or posixpath.dirname(fate.now) == posixpath.dirname(path)
        is_sure = fate.is_certain and fits and not has_rivals
        is_certain = is_sure and was_true
        cause = history.witness.cause(step, path)
        place = (mention.page.path, mention.index + 1, mention.start, mention.end)
        return Stale(*place, mention.text, "path", path, cause, replacement, is_certain, was_true, is_sure_move=is_sure)

    def _files_of(self, path: str) -> list[str]:
        return [file for file in self._gone_files if file.startswith(f"{path}/")] or [path]

    def _last_step(self, file: str) -> int:
        return self._history.changes_to(file)[0].step


def _is_like_a_path(text: str) -> bool:
    return "/" in text or "\\" in text or "." in text.rstrip(".")


def _normal(text: str) -> str:
    return posixpath.normpath(text.replace("\\", "/").rstrip("."))


def _is_link(mention: Mention) -> bool:
    return mention.before.endswith(("](", "@")) and not mention.is_code


def _is_anchored(mention: Mention) -> bool:
    """A link, or a program that is run from here, says just where it is. Any other name may leave out folders."""
    return _is_link(mention) or (mention.text.startswith("./") and mention.text.endswith((".sh", ".py", ".ps1")))


def _is_drawn(mention: Mention) -> bool:
    """In a tree diagram, drawn with lines or by indentation alone."""
    stands_alone = not mention.before.strip() and re.match(r"\s*$|\s+[#(←—-]\s|\s\s", mention.after)
    return bool(_DRAWING.search(mention.before) or (mention.is_fenced and stands_alone and not _is_anchored(mention)))


def _is_something_else(mention: Mention) -> bool:
    """A package to install, or a string that sample code passes to a function."""
    is_package = re.search(r"\b(?:npm|pnpm|yarn|bun) (?:i|install|add)(?: -\S+)* $", mention.before)
    is_argument = mention.is_fenced and re.search(r"""\w\((?:[^()]*[ {])?["']$""", mention.before)
    return bool(is_package or is_argument)


def _is_near(path: str, mention: Mention) -> bool:
    return not mention.page.home or path.startswith(f"{mention.page.home}/")


def _bases(mention: Mention) -> list[str]:
    beside, home = posixpath.dirname(mention.page.path), mention.page.home
    return list(dict.fromkeys((beside, home, "") if _is_link(mention) else (home, "", beside)))


def _readings(mention: Mention) -> list[str]:
    paths = (posixpath.normpath(posixpath.join(base, _normal(mention.text))) for base in _bases(mention))
    return [path for path in paths if path != "." and not path.startswith("..") and path.isprintable()]


def _as_written(mention: Mention, old: str, fate: PathFate) -> str:
    """The new path in the style of the old: from the same folder, and with the same slashes."""
    if not fate.now:
        return ""
    text, name = mention.text.replace("\\", "/"), _normal(mention.text)
    bases = (base for base in _bases(mention) if posixpath.normpath(posixpath.join(base, name)) == old)
    base = next(bases, old.removesuffix(name).rstrip("/"))
    new = fate.now
    if new.startswith(f"{base}/") or _is_link(mention) or text.startswith("."):
        new = posixpath.relpath(f"/{new}", f"/{base}")
    if text.startswith("./") and not new.startswith("../"):
        new = f"./{new}"
    if text.endswith("/"):
        new += "/"
    if _is_link(mention):
        new = new.replace(" ", "%20")
    return new.replace("/", "\\") if "\\" in mention.text else new
