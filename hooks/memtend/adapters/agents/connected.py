"""The repositories that an agent's machine-wide hooks serve. Only `connect` adds one, so a clone cannot."""

from pathlib import Path

from memtend.adapters.private_files import config_file, editing_json, read_json


def _file(agent: str) -> Path:
    return config_file(f"connected-{agent}.json")


def connected_repositories(agent: str) -> dict[Path, str | None]:
    """Each root that is still there, with its instance if that has to be named."""
    listed = read_json(_file(agent)).items()
    return {Path(root): str(instance) if instance else None for root, instance in listed if Path(root).is_dir()}


def record_connection(agent: str, root: Path, instance: str | None, *, is_connected: bool) -> None:
    with editing_json(_file(agent)) as roots:
        roots.pop(str(root.resolve()), None)
        if is_connected:
            roots[str(root.resolve())] = instance


def repository_above(agent: str, folder: Path) -> tuple[Path, str | None] | None:
    """The connected repository of which this is a subfolder, with its instance."""
    folder = folder.resolve()
    root = next((above for above in (folder, *folder.parents) if (above / ".git").exists()), None)
    connected = connected_repositories(agent)
    return (root, connected[root]) if root and root != folder and root in connected else None
