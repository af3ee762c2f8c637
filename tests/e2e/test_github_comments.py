"""Whole runs that read comments from a stand-in for GitHub, whose traffic must fit its OpenAPI description."""

import pytest

from tests.support.repo import TODAY
from tests.support.samples import capture
from tests.support.scheduled import push
from tests.support.signing_github import SigningGitHub

WRITTEN = "2026-06-05T09:00:00Z"


class CommentedGitHub(SigningGitHub):
    """Mara may write, and anyone else may read."""

    def __init__(self, repo):
        super().__init__(repo)
        self.comments, self.refused = {"/issues/comments": [], "/pulls/comments": []}, ""

    def say(self, body, path="", login="mara"):
        number = 100 + sum(map(len, self.comments.values()))
        url = f"https://forge.test/acme/notes/pull/7#{'discussion_r' if path else 'issuecomment-'}{number}"
        user = self.sample("simple-user", login=login, type="User")
        fields = {"id": number, "body": body, "html_url": url, "user": user}
        fields |= {"created_at": WRITTEN, "updated_at": WRITTEN}
        if path:
            self.comments["/pulls/comments"].append(self.sample("pull-request-review-comment", **fields, path=path))
        else:
            self.comments["/issues/comments"].append(self.sample("issue-comment", **fields))
        return url

    def run(self, today=TODAY):
        return self.clone().run("consolidate", "--pr", "--today", today)

    def reply(self, body, status=200, **headers):
        is_refused = isinstance(body, PermissionError)
        super().reply(*({"message": str(body)}, 403) if is_refused else (body, status), **headers)

    def _read(self, path, query):
        if path == self.refused:
            return PermissionError("Resource not accessible by integration")
        if path.endswith("/permission"):
            return self.sample("repository-collaborator-permission", permission="write" if "mara" in path else "read")
        return self.comments[path] if path in self.comments else super()._read(path, query)


@pytest.fixture
def github(repo):
    repo.commit({".backup-instructions.md": "---\ncadence: off\n---\n"})
    repo.learn(facts=[{"claim": "Staging is reset every Monday"}])
    with CommentedGitHub(repo) as github:
        yield github


def test_lines_as_people_type_them_are_captured_with_their_link_and_file(github):
    link = github.say('Thanks!\r\n\r\n/memtend remember The "fast" lane: it\'s for hotfixes\r\n')
    github.say("/memtend forget that staging is reset every Monday")
    github.say("/memtend remember Readers count", login="visitor")
    github.say("/memtend remember Odd names are generated", "a b/c,{d}.py")
    github.say("/memtend correct Never call print in handlers", "web/app.py")
    github.run()
    base = github.clone()
    assert link in base.run("why", "hotfixes").stdout and "web/app.py" in base.run("why", "call print").stdout
    assert not any(text in base.boot() for text in ("Staging", "Readers", "Odd names", "call print"))
    assert "Odd names" in base.boot("--path", "a b/c,{d}.py") and "call print" in base.boot("--path", "web/app.py")


@pytest.mark.parametrize("taking_back", [("undo", "--yes"), ("purge", "Pallets are blue", "--yes")])
def test_what_was_taken_back_is_not_captured_again_even_once_it_is_folded(github, taking_back):
    github.say("/memtend remember Pallets are blue")
    github.run()
    base = github.clone()
    base.git("fetch", "-q", "--unshallow")
    base.run(*taking_back, "--today", TODAY)
    push(base)
    for day in ("2026-06-14", "2026-07-08"):
        push(github.clone(), {f"log/runs/{day}.md": capture(day, summary=f"Counted the crates on {day}")})
        github.run(day)
    assert "Nothing to consolidate" in github.run("2026-07-09").stdout
    base = github.clone()
    assert "-comment-" in base.read("log/runs/2026-06-folded.md") and "Pallets" not in base.steering()


@pytest.mark.parametrize("refused", ["/issues/comments", "/pulls/comments", "/collaborators/mara/permission"])
def test_a_refusal_is_a_warning_and_the_next_run_asks_again(github, refused):
    github.say("/memtend remember Pallets are blue")
    github.say("/memtend remember Handlers return plain dicts", "web/app.py")
    push(github.clone(), {"log/runs/new.md": capture(TODAY, facts=[{"claim": "Crates are green"}])})
    github.refused = refused
    assert "403" in github.run().stderr and "Crates are green" in github.clone().steering()
    github.refused = ""
    github.run("2026-06-14")
    memory = github.clone().steering()
    assert memory.count("Pallets are blue") == memory.count("plain dicts") == 1
