"""The globs of config.md."""

from fnmatch import fnmatchcase


def matches(path: str, glob: str) -> bool:
    """A glob may start at any folder, unless it starts with a slash. `**/` may stand for no folder."""
    glob = glob.removeprefix("./")
    forms = {glob, glob.replace("**/", "")}
    return any(fnmatchcase(path, form.removeprefix("/")) or fnmatchcase(path, f"*/{form}") for form in forms)
