import json
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from memtend.adapters.index import local_model, vectors
from tests.support.tools import missing, require_module

PROJECT = "memory/project/project.md"
FACTS = "- Amounts are stored as integer cents\n- Releases go out on Tuesdays\n"
TOPICS = (("cents", "money"), ("Tuesdays", "weekday"), ("tea", "drink"))


class Embeddings(BaseHTTPRequestHandler):
    """Ollama's /api/embed, with a dimension for each topic."""

    def do_POST(self):
        texts = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["input"]
        self.server.seen += texts
        vectors = [[1.0 if any(word in text for word in topic) else -0.1 for topic in TOPICS] for text in texts]
        self.send_response(self.server.status)
        self.end_headers()
        self.wfile.write(json.dumps({"embeddings": vectors}).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def endpoint(repo):
    with HTTPServer(("127.0.0.1", 0), Embeddings) as server:
        server.seen, server.status = [], 200
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        entry = f"{{url: 'http://127.0.0.1:{server.server_port}', model: tiny, roles: [embed]}}"
        repo.append("config.md", f"```yaml\nllm:\n  endpoints:\n    local: {entry}\n```\n")
        repo.commit({PROJECT: FACTS})
        repo.env["MEMTEND_VECTORS"] = "1"
        yield server
        server.shutdown()


def texts(repo, query):
    return [hit["text"] for hit in repo.json("recall", query)["hits"]]


def test_an_endpoint_finds_by_meaning_and_each_text_is_embedded_once(repo, endpoint):
    assert texts(repo, "money") == ["Amounts are stored as integer cents"]
    repo.commit({PROJECT: f"- Mara drinks tea\n{FACTS}"})
    assert texts(repo, "weekday") == ["Releases go out on Tuesdays"]
    assert len(endpoint.seen) == len(set(endpoint.seen)) == 5


def test_among_many_vectors_the_closest_is_found_and_the_sketches_follow_edits(repo, endpoint, monkeypatch):
    monkeypatch.setattr(vectors, "COMPARED_IN_FULL", 5)
    monkeypatch.setattr(vectors, "_SHORTLIST", 1)
    others = "".join(f"- Job {number} runs on Tuesdays\n" for number in range(600))
    repo.commit({PROJECT: FACTS + others})
    assert texts(repo, "money") == ["Amounts are stored as integer cents"]
    repo.commit({PROJECT: f"- Prices end in 99 cents\n{others}"})
    assert texts(repo, "money") == ["Prices end in 99 cents"]


def test_until_it_is_trusted_an_endpoint_sees_committed_memory_only(repo, endpoint):
    repo.write("memory/user/confirmed.md", "- Likes green tea\n")
    repo.write("memory/shared/draft.md", "- The kitchen has no tea\n")
    assert len(texts(repo, "tea")) == 2
    assert not [text for text in endpoint.seen if "green" in text or "kitchen" in text]
    repo.run("trust", "local", "--yes")
    assert "Likes green tea" in texts(repo, "drink")


def test_a_long_first_embedding_does_not_keep_an_agent_waiting(repo, endpoint, monkeypatch):
    monkeypatch.setattr(vectors, "MOST_UNASKED", 1)
    del repo.env["MEMTEND_VECTORS"]
    done = repo.run("recall", "cents")
    assert "integer cents" in done.stdout and "no vector yet" in done.stderr and endpoint.seen == []


def test_a_failing_endpoint_leaves_the_search_by_words(repo, endpoint):
    endpoint.status = 500
    done = repo.run("recall", "cents")
    assert "integer cents" in done.stdout and "Searched by words alone" in done.stderr


def test_a_model_that_does_not_load_leaves_the_search_by_words(repo):
    require_module("onnxruntime")
    repo.env |= {"MEMTEND_VECTORS": "1", "XDG_CACHE_HOME": str(repo.home / "cache")}
    (repo.home / "cache/memtend/all-MiniLM-L6-v2").mkdir(parents=True)
    repo.write(PROJECT, FACTS)
    done = repo.run("recall", "cents")
    assert "integer cents" in done.stdout and "did not load" in done.stderr


def test_a_download_that_failed_is_not_tried_on_every_search(repo):
    require_module("onnxruntime")
    cache = str(repo.home / "cache")
    repo.env |= {"MEMTEND_VECTORS": "1", "XDG_CACHE_HOME": cache, "HF_HOME": cache, "HF_HUB_OFFLINE": "1"}
    repo.env.pop("HF_HUB_CACHE", None)
    repo.write(PROJECT, FACTS)
    failure = repo.home / "cache/memtend/all-MiniLM-L6-v2.failed"
    assert "could not be downloaded" in repo.sh(sys.executable, "-m", "memtend", "recall", "cents").stderr
    tried = failure.stat().st_mtime_ns
    assert texts(repo, "cents") and failure.stat().st_mtime_ns == tried


@pytest.mark.heavy
def test_the_local_model_finds_a_fact_that_shares_no_word_with_the_query(repo):
    require_module("onnxruntime")
    try:
        local_model.LocalModel()
    except local_model.ModelUnavailableError as error:
        missing(str(error))
    repo.env |= {"MEMTEND_VECTORS": "1", "XDG_CACHE_HOME": str(local_model.model_folder().parents[1])}
    repo.write(PROJECT, FACTS)
    assert texts(repo, "how is money represented?")[0] == "Amounts are stored as integer cents"
    assert texts(repo, "giraffe") == []
