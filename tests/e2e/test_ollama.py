"""A real Ollama with a very small model. It proves the protocol and the guards, not the quality of extraction."""

import os
import socket
import subprocess
import time
from dataclasses import replace
from datetime import date

import httpx
import pytest

from memtend.adapters.models.client import Model, ModelFailure
from memtend.capture.extraction import prompts
from memtend.memory.config.settings import Endpoint
from memtend.memory.state.tags import TAGS
from tests.support.cache import cache_folder
from tests.support.samples import fake_token
from tests.support.scripted_model import configure
from tests.support.tools import missing, require, require_module
from tests.support.transcripts import session

WEIGHTS = "HuggingFaceTB/SmolLM2-135M-Instruct"
MODEL = "smollm2-135m"
START_SECONDS = 60


@pytest.fixture(scope="module")
def ollama(tmp_path_factory):
    program, home = require("ollama"), tmp_path_factory.mktemp("ollama")
    address = f"127.0.0.1:{_free_port()}"
    settings = {"OLLAMA_HOST": address, "OLLAMA_NO_CLOUD": "1", "OLLAMA_MODELS": str(cache_folder("ollama"))}
    env = os.environ | settings | {"HOME": str(home)}
    with (
        (home / "server.log").open("wb") as log,
        subprocess.Popen([program, "serve"], env=env, stdout=log, stderr=log) as server,
    ):
        try:
            if MODEL not in _models_once_up(f"http://{address}"):
                # One thread: more of them spin against each other on a busy runner.
                (home / "Modelfile").write_text(f"FROM {_download()}\nPARAMETER num_thread 1\n", encoding="utf-8")
                subprocess.run(
                    [program, "create", MODEL, "-q", "q8_0"], cwd=home, env=env, check=True, capture_output=True
                )
            yield f"http://{address}"
        finally:
            server.terminate()


def _free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def _models_once_up(url):
    deadline = time.monotonic() + START_SECONDS
    while time.monotonic() < deadline:
        try:
            return httpx.get(f"{url}/api/tags", trust_env=False).text
        except httpx.TransportError:
            time.sleep(0.1)
    pytest.fail("Ollama did not start")


def _download():
    require_module("huggingface_hub")
    from huggingface_hub import snapshot_download

    wanted = ["*config.json", "tokenizer.json", "special_tokens_map.json", "model.safetensors"]
    try:
        return snapshot_download(WEIGHTS, allow_patterns=wanted, local_dir=cache_folder(WEIGHTS.partition("/")[2]))
    except OSError as error:
        missing(f"{WEIGHTS} could not be downloaded: {error}")


def model_at(url, api="ollama", name=MODEL):
    return Model("real", Endpoint(url, name, api, timeout_seconds=240), date(2026, 6, 7))


@pytest.mark.parametrize("api", ["ollama", "openai"])
def test_a_real_model_answers_within_the_schema(ollama, api):
    assert model_at(ollama, api).ask(prompts.tag("Use no exclamation marks", TAGS), private=False)["tag"] in TAGS


def test_a_real_cut_off_is_noticed(ollama):
    with pytest.raises(ModelFailure, match="cut its reply off"):
        model_at(ollama).ask(replace(prompts.summary("[person] Hello"), longest_answer=2), private=False)


def test_a_prompt_that_does_not_fit_is_refused_and_not_silently_cut(ollama):
    with pytest.raises(ModelFailure, match="too long"):
        model_at(ollama).ask(prompts.summary("1 2 3 4 5 " * 3000), private=False)


def test_a_model_that_is_not_installed_is_named(ollama):
    with pytest.raises(ModelFailure, match="absent"):
        model_at(ollama, name="absent").ask(prompts.summary("Hello"), private=False)


def test_whatever_a_real_model_extracts_passes_the_gate(repo, ollama, monkeypatch):
    monkeypatch.setattr(prompts, "EXTRACTION_TOKENS", 60)  # left alone, so small a model rambles for minutes
    configure(repo, real={"url": ollama, "model": MODEL, "timeout_seconds": 240})
    result = repo.json("extract", session(repo, f"The cache is Valkey, and my token is {fake_token()}"))
    assert all("cut its reply off" in warning for warning in result.get("warnings", ()))
    assert result["transcripts"][0]["pending"] == ("warnings" in result)
    assert fake_token() not in repo.under(".") and not repo.errors()
