"""A network namespace with nothing but loopback, for programs that would call home: act and the agents."""

import os
import re
import subprocess

from tests.support.tools import missing, require


def loopback_only():
    """The start of a command line. Whatever the command leaves running ends with it."""
    as_root = [] if hasattr(os, "geteuid") and os.geteuid() == 0 else ["--map-root-user"]
    unshare = [require("unshare"), *as_root, "--net", "--pid", "--mount-proc", "--kill-child"]
    prefix = [*unshare, "sh", "-c", f'{require("ip")} link set lo up && "$@"', "-"]
    if subprocess.run([*prefix, "true"], capture_output=True).returncode:
        missing("this machine does not allow a network namespace")
    return prefix


def require_loopback_only():
    links = subprocess.run(["ip", "-o", "link", "show", "up"], capture_output=True, encoding="utf-8", check=True)
    assert re.findall(r"^\d+: (\S+):", links.stdout, re.MULTILINE) == ["lo"], "this may run only with no network"
