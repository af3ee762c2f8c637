"""The tools, packages and runtimes that a repository shows itself to use."""

from collections import defaultdict

from memtend.matching.witness import Holding
from memtend.memory.snapshot import Snapshot
from memtend.recheck.manifests import PACKAGE, RUNTIME, declared, is_manifest

_MOST_MANIFESTS = 50  # the nearest to the root
# What no manifest lists as a package, by how the paths of its own files start.
_OWN_FILES = {
    "npm": ("package-lock.json",),
    "yarn": ("yarn.lock",),
    "pnpm": ("pnpm-lock.yaml",),
    "bun": ("bun.lock",),
    "poetry": ("poetry.lock",),
    "uv": ("uv.lock",),
    "pipenv": ("Pipfile",),
    "pdm": ("pdm.lock",),
    "maven": ("pom.xml",),
    "gradle": ("build.gradle", "settings.gradle"),
    "github actions": (".github/workflows/",),
    "gitlab ci": (".gitlab-ci.yml",),
    "circleci": (".circleci/",),
    "jenkins": ("Jenkinsfile",),
    "travis": (".travis.yml",),
}


def holdings_in(files: Snapshot) -> dict[str, list[Holding]]:
    paths = sorted(files.paths, key=lambda path: (path.count("/"), path))
    holdings = defaultdict(list)
    for tool, starts in _OWN_FILES.items():
        if found := next((path for path in paths if path.startswith(starts)), None):
            holdings[tool].append(Holding(found))
    for path in list(filter(is_manifest, paths))[:_MOST_MANIFESTS]:
        entries = declared(path, files.read(path) or b"") or {}
        for (group, name), version in entries.items():
            if group in (PACKAGE, RUNTIME):
                holdings[name.lower()].append(Holding(path, version))
    return dict(holdings)
