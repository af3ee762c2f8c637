"""Which machines the person has approved. It is kept outside the repository, where no commit can change it."""

import ipaddress
import os
import re
from urllib.parse import urlsplit

from memtend.adapters.private_files import config_file, editing_json, read_json
from memtend.memory.config.settings import Endpoint

TRUST_VARIABLE = "MEMTEND_TRUST"
_FILE = "trust.json"


def grant_for(endpoint: Endpoint) -> str:
    """What is approved: an address, and the one key that may go to it. Never a name, which a commit could move."""
    return f"{endpoint.address}#{endpoint.api_key_env}" if endpoint.api_key_env else endpoint.address


def is_trusted(endpoint: Endpoint) -> bool:
    from_environment = re.split(r"[\s,]+", os.environ.get(TRUST_VARIABLE, ""))
    grants = {re.sub(r"/+(?=#|$)", "", grant) for grant in from_environment if grant}
    return grant_for(endpoint) in grants or read_json(config_file(_FILE)).get(grant_for(endpoint)) is True


def record_trust(endpoint: Endpoint, *, trusted: bool) -> None:
    with editing_json(config_file(_FILE)) as grants:
        grants.pop(grant_for(endpoint), None)
        if trusted:
            grants[grant_for(endpoint)] = True


def is_loopback(endpoint: Endpoint) -> bool:
    """Judged from the address as written. A name that happens to resolve to this machine does not count."""
    try:
        host = urlsplit(endpoint.url).hostname or ""
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False
