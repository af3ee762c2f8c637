"""What a manifest declares: scripts with their commands, and packages and runtimes with their versions."""

import json
import posixpath
import re
from collections.abc import Callable, Iterator, Mapping
from fnmatch import translate
from typing import Any

from memtend.text.lines import decode

PACKAGE, RUNTIME = "package", "runtime"  # every other group is the scripts of one program, such as "make"
DeclarationKey = tuple[str, str]  # a group, and a name in it
Entries = Iterator[tuple[str, str, str]]  # a group, a name, and its command or version

_REQUIREMENT = re.compile(r"\s*([A-Za-z][\w.-]*)\s*(?:\[[^\]]*\])?\s*(\(?[<>=~!][^;#]*)?(?:$|[;#@\\])")
_RUNTIME_NAMES = {"nodejs": "node", "golang": "go", "nvmrc": "node", "dotnet-core": "dotnet"}
_GRADLE_SETTINGS = {
    "java": r"(?:JavaVersion\.VERSION_(?:1_)?|jvmToolchain\(|JavaLanguageVersion\.of\("
    r"|Compatibility\s*=\s*['\"]?(?:1\.)?)(\d+)",
    "kotlin": r"""kotlin[\w.]*(?:\("\w+"\))?["')]* version ["']([\d.]+)""",
    "targetSdk": r"targetSdk(?:Version)?[ =(]+(\d+)",
    "compileSdk": r"compileSdk(?:Version)?[ =(]+(\d+)",
    "minSdk": r"minSdk(?:Version)?[ =(]+(\d+)",
}


def is_manifest(path: str) -> bool:
    return _ANY_MANIFEST.match(posixpath.basename(path)) is not None and "node_modules/" not in path


def declared(path: str, content: bytes) -> dict[DeclarationKey, str] | None:
    """None if the file cannot be understood, as in the middle of a merge."""
    name, text = posixpath.basename(path), decode(content)
    if not text.strip():
        return {}
    reader = next(reader for pattern, reader in _READERS.items() if re.match(_names(pattern), name))
    try:
        return {(group, _key(group, thing)): str(value) for group, thing, value in reader(name, text)}
    except (ValueError, TypeError, AttributeError, RecursionError):  # not JSON or TOML, or not of the usual shape
        return None


def _key(group: str, name: str) -> str:
    if group == RUNTIME:
        return _RUNTIME_NAMES.get(name, name)
    return name.lower().replace("_", "-") if group == PACKAGE else name


def _toml(text: str) -> dict[str, Any]:
    import tomllib

    return tomllib.loads(text)


def _package_json(_name: str, text: str) -> Entries:
    data = json.loads(text)
    yield from (("npm", name, command) for name, command in data.get("scripts", {}).items())
    for table in ("peerDependencies", "optionalDependencies", "devDependencies", "dependencies"):
        yield from ((PACKAGE, name, version) for name, version in data.get(table, {}).items())
    for table in ("engines", "volta"):
        yield from ((RUNTIME, name, version) for name, version in data.get(table, {}).items())
    if manager := data.get("packageManager"):
        name, _, version = manager.partition("@")
        yield RUNTIME, name, version


def _composer_json(_name: str, text: str) -> Entries:
    data = json.loads(text)
    yield from (("composer", name, command) for name, command in (data.get("scripts") or {}).items())
    for table in ("require-dev", "require"):
        for name, version in (data.get(table) or {}).items():
            yield RUNTIME if name == "php" else PACKAGE, name, version


def _requirements(_name: str, text: str) -> Entries:
    for line in text.split("\n"):
        if found := _REQUIREMENT.match(line):
            yield PACKAGE, found[1], found[2] or ""


def _setup_py(name: str, text: str) -> Entries:
    for listed in re.findall(r"_require\w*\s*=\s*[\[{]((?:[^\[\]]|\[[^\]]*\])*+)", text):
        yield from _requirements(name, "\n".join(re.findall(r"""["']([^"'\n]+)["'](?!:)""", listed)))
    yield from ((RUNTIME, "python", version) for version in re.findall(r"python_requires\s*=\W*([\d.]+)", text))


def _toml_manifest(name: str, text: str) -> Entries:
    """pyproject.toml, Pipfile and Cargo.toml keep dependencies in tables or lists at many depths."""
    yield from _toml_tables(name, _toml(text))


def _toml_tables(name: str, table: Mapping[str, Any]) -> Entries:
    runtimes = {"requires-python": "python", "python_version": "python", "rust-version": "rust"}
    for key, value in table.items():
        if key in runtimes and isinstance(value, str) and (key != "python_version" or name == "Pipfile"):
            yield RUNTIME, runtimes[key], value
        elif key.endswith(("dependencies", "dependency-groups")) or (name == "Pipfile" and key.endswith("packages")):
            yield from _toml_dependencies(name, value)
        elif isinstance(value, dict):
            yield from _toml_tables(name, value)


def _toml_dependencies(name: str, listed: object) -> Entries:
    if isinstance(listed, list):
        yield from _requirements(name, "\n".join(item for item in listed if isinstance(item, str)))
    elif isinstance(listed, dict):
        for package, value in listed.items():
            if isinstance(value, list):
                yield from _toml_dependencies(name, value)
            else:
                version = value.get("version", "") if isinstance(value, dict) else value
                yield RUNTIME if package == "python" else PACKAGE, package, version


def _go_mod(_name: str, text: str) -> Entries:
    yield from ((RUNTIME, "go", version) for version in re.findall(r"(?m)^go ([\d.]+)", text))
    for module, version in re.findall(r"(?m)^(?:require)?[ \t]+(\S+\.\S+) v(\S+)", text):
        yield PACKAGE, re.sub(r"[/.]v\d+$", "", module), version


def _gradle(_name: str, text: str) -> Entries:
    for artifact, version in re.findall(r"""["'][\w.-]+:([\w.-]+)(?::([^"'\n]*))?["']""", text):
        yield PACKAGE, artifact, version
    for plugin, version in re.findall(r"""id[ (]*["']([\w.-]+)["')]+ version ["']([\d.]+)""", text):
        yield PACKAGE, "spring-boot" if plugin == "org.springframework.boot" else plugin, version
    for runtime, pattern in _GRADLE_SETTINGS.items():
        yield from ((RUNTIME, runtime, version) for version in re.findall(pattern, text))


def _gradle_catalog(_name: str, text: str) -> Entries:
    data = _toml(text)
    versions = data.get("versions", {})
    yield from ((RUNTIME, name, version) for name, version in versions.items())
    for library in data.get("libraries", {}).values():
        table = library if isinstance(library, dict) else {"module": library}
        _, artifact, inline = [*table.get("module", f":{table.get('name')}").split(":"), "", ""][:3]
        version = table.get("version", inline)
        yield PACKAGE, artifact, versions.get(version.get("ref"), "") if isinstance(version, dict) else version


def _gradle_wrapper(_name: str, text: str) -> Entries:
    yield from ((RUNTIME, "gradle", version) for version in re.findall(r"gradle-([\d.]+)-", text))


def _pom(_name: str, text: str) -> Entries:
    values = dict(re.findall(r"<([\w.-]+)>([^<>]*)</\1>", text))
    for artifact, version in re.findall(r"<artifactId>([^<]+)</artifactId>(?:\s*<version>([^<]+))?", text):
        yield PACKAGE, artifact.removesuffix("-starter-parent"), values.get(version.strip("${}"), version)
    for setting in ("maven.compiler.source", "maven.compiler.release", "java.version"):
        if setting in values:
            yield RUNTIME, "java", values[setting].removeprefix("1.")


def _gemfile(_name: str, text: str) -> Entries:
    pattern = r"""(?m)^[ \t]*(?:gem|\w+\.add_\w*dependency)[ (]+["']([\w.-]+)["'](?:, *["']([^"'\n]+))?"""
    yield from ((PACKAGE, gem, version) for gem, version in re.findall(pattern, text))
    yield from ((RUNTIME, "ruby", version) for version in re.findall(r"""(?m)^ruby ["']([^"'\n]+)""", text))


def _dotnet_project(_name: str, text: str) -> Entries:
    pattern = r'<Package(?:Reference|Version)\s+Include="([^"]+)"(?:\s+Version="([^"]+)")?'
    yield from ((PACKAGE, package, version) for package, version in re.findall(pattern, text))
    yield from ((RUNTIME, "dotnet", version) for version in re.findall(r"<TargetFrameworks?>net(\d+\.\d+)", text))


def _global_json(_name: str, text: str) -> Entries:
    yield from ((RUNTIME, "dotnet", version) for version in re.findall(r'"sdk"[^}]*"version":\s*"([\d.]+)', text))


def _version_file(name: str, text: str) -> Entries:
    runtime = name.lstrip(".").partition("-")[0]
    if found := re.search(r"""(?m)^(?:channel *= *["']|[a-z]+-|v)?(\d[\d.]*)""", text):
        yield RUNTIME, runtime, found[1]


def _tool_versions(_name: str, text: str) -> Entries:
    for tool, version in re.findall(r"""(?m)^([\w-]+)[ \t="']+(?:[a-z]+-|v)?(\d[\d.]*)""", text):
        yield RUNTIME, tool, version


def _makefile(_name: str, text: str) -> Entries:
    for targets, recipe in re.findall(r"(?m)^([^\s:=#][^:=#\n]*):(?!:?=)(.*(?:\n\t.*)*)", text):
        yield from (("make", target, recipe) for target in targets.split())
    for targets in re.findall(r"(?m)^\.PHONY *:(.*)", text) if re.search(r"(?m)^\$[({].*:(?!=)", text) else ():
        yield from (("make", target, "") for target in targets.split())  # a variable may stand for any of these


def _justfile(_name: str, text: str) -> Entries:
    for recipe, body in re.findall(r"(?m)^@?([A-Za-z_][\w-]*)(?: [^:\n]*)?:(?!=)(.*(?:\n[ \t].*)*)", text):
        yield "just", recipe, body
    yield from (("just", name, "") for name in re.findall(r"(?m)^(?:alias|mod) ([\w-]+)", text))


def _names(patterns: str) -> str:
    return "|".join(map(translate, patterns.split()))


_READERS: dict[str, Callable[[str, str], Entries]] = {
    "package.json": _package_json,
    "composer.json": _composer_json,
    "*requirements*.txt requirements*.in": _requirements,
    "setup.py": _setup_py,
    "pyproject.toml Pipfile Cargo.toml": _toml_manifest,
    "go.mod": _go_mod,
    "*.gradle *.gradle.kts": _gradle,
    "*.versions.toml": _gradle_catalog,
    "gradle-wrapper.properties": _gradle_wrapper,
    "pom.xml": _pom,
    "Gemfile *.gemspec": _gemfile,
    "*.csproj *.fsproj *.vbproj Directory.*.props": _dotnet_project,
    "global.json": _global_json,
    ".nvmrc .*-version rust-toolchain rust-toolchain.toml": _version_file,
    ".tool-versions mise.toml .mise.toml": _tool_versions,
    "Makefile GNUmakefile makefile *.mk": _makefile,
    "justfile Justfile .justfile *.just": _justfile,
}
_ANY_MANIFEST = re.compile(_names(" ".join(_READERS)))
