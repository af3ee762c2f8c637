"""All that a reviewer, a team and bad luck can do to the pull request, on a real Gitea."""

import re
import shutil
from unittest import mock

import pytest

from memtend.adapters.forges.github import GitHub
from memtend.adapters.forges.remote import DEPTHS, Remote
from memtend.errors import MemtendError
from tests.support.gitea import Gitea
from tests.support.repo import TODAY
from tests.support.samples import capture, correction
from tests.support.scheduled import NEXT_WEEK, Scheduled, eventually, push

AUTONOMY = "memory/core/autonomy.md"
PRIORITIES = "memory/core/current-priorities.md"
MIGRATION, ACCURACY = "production migration", "invoice accuracy"
LATER = "2026-06-21"
NEW_CAPTURE = {"log/runs/new.md": capture("2026-06-10", facts=[{"claim": "Invoices are sent as PDF"}])}


@pytest.fixture(scope="session")
def gitea():
    with Gitea() as server:
        yield server


@pytest.fixture
def scheduled(gitea, week):
    week.commit({".backup-instructions.md": "---\ncadence: off\n---\n"})  # saves a push in each test
    return Scheduled(gitea, week)


@pytest.fixture
def opened(scheduled):
    scheduled.run()
    return scheduled


def add_rule(scheduled, files=None):
    base = scheduled.base()
    base.append(
        "state/corrections.md",
        "\n" + correction("20260610-1", "Ask before deleting a branch", "scope", strength="rule"),
    )
    push(base, files)


def configure(scheduled, settings):
    base = scheduled.base()
    push(base, {"config.md": f"{base.read('config.md')}\n```yaml\n{settings}\n```\n"})


def reword(scheduled, path, old, new):
    branch = scheduled.branch()
    return push(branch, {path: branch.read(path).replace(old, new)})


def check_range(scheduled):
    """What the check workflow says of the pull request's changes."""
    clone = scheduled.branch()
    clone.git("fetch", "-q", "--unshallow", "origin", "+main:base")
    return clone.errors("--range", "base..HEAD")


def test_tier_1_is_pushed_and_each_proposal_is_a_commit_that_holds_no_memory_text(scheduled):
    clone = scheduled.clone()
    result = clone.consolidate("--pr")
    assert result["pull_request"] == scheduled.pull()["html_url"]
    assert result["commit"] == scheduled.tip("refs/heads/main") == clone.git("rev-parse", "HEAD")
    assert clone.git("status", "--porcelain") == ""
    assert MIGRATION in scheduled.diff() and "pnpm" not in scheduled.diff()
    assert scheduled.diff("instance/state") == scheduled.diff("instance/log") == ""
    messages = scheduled.repo.git("log", "--format=%B", "refs/seen/base..refs/seen/branch")
    assert messages.count("Approve memory proposal") == len(clone.proposals()) and MIGRATION not in messages
    assert check_range(scheduled) == set()


def test_a_dry_run_and_a_second_run_change_nothing(scheduled):
    def refs():
        return scheduled.repo.git("ls-remote", "--heads", scheduled.forge.clone_url())

    before = refs()
    assert scheduled.run(TODAY, "--dry-run")["operations"] and refs() == before
    url = scheduled.run()["pull_request"]
    before, body = refs(), scheduled.pull()["body"]
    again = scheduled.run()
    assert (again["commit"], again["pull_request"]) == (None, url)
    assert refs() == before and scheduled.pull()["body"] == body


@pytest.mark.parametrize("style", ["merge", "squash", "rebase"])
def test_an_unticked_proposal_is_left_out_and_never_returns(opened, style):
    opened.untick(ACCURACY)
    assert "still on the branch" in opened.sync("--check", ok=(1,)).stdout
    opened.sync()
    opened.sync("--check")
    opened.merge(style)
    opened.run(NEXT_WEEK)
    base = opened.base()
    assert MIGRATION in base.read(AUTONOMY) and ACCURACY not in base.steering()
    assert (base.status("corr-20260605-2"), base.status("corr-20260602-2")) == ("promoted", "dismissed")
    assert opened.open() == []


def test_ticking_again_gives_back_the_first_diff(opened):
    first = opened.diff()
    opened.untick(ACCURACY)
    opened.sync()
    assert ACCURACY not in opened.diff()
    opened.tick(ACCURACY)
    opened.sync()
    assert opened.diff() == first and "agree" in opened.sync().stdout


def test_an_untick_merged_before_its_sync_is_taken_back_once(opened):
    proposal = opened.base().proposal(ACCURACY)["id"]
    opened.untick(ACCURACY)
    opened.merge("squash")
    log = opened.clone().run("consolidate", "--pr", "--today", NEXT_WEEK).stdout
    assert f"Review 1 was merged with {proposal} unticked, so its edit is taken back." in log
    base = opened.base()
    assert ACCURACY not in base.steering() and base.status("corr-20260602-2") == "dismissed"
    base.run("approve", proposal, "--yes")
    base.git("push", "-q")
    opened.run(LATER)
    assert ACCURACY in opened.base().read(PRIORITIES)


def test_unticking_a_review_that_was_settled_decides_nothing(opened):
    opened.merge()
    opened.run(NEXT_WEEK)
    (pull,) = opened.forge.pulls("closed")
    opened.forge.edit_body(pull["number"], pull["body"].replace("[x]", "[ ]"))
    opened.run(LATER)
    assert MIGRATION in opened.base().read(AUTONOMY)


def test_a_rewording_is_recorded_and_survives_untick_and_retick(opened):
    theirs = reword(opened, AUTONOMY, "production", "production or staging")
    opened.untick(MIGRATION)
    opened.sync()
    assert "staging" not in opened.diff()
    opened.tick(MIGRATION)
    opened.sync()
    assert "production or staging" in opened.diff() and "Diff as approved" in opened.diff("instance/queue")
    opened.repo.git("merge-base", "--is-ancestor", theirs, "refs/seen/branch")
    assert check_range(opened) == set()


def test_the_hook_lets_a_reviewer_reword_twice_in_a_clone_of_depth_1(opened):
    branch = opened.branch()
    for old, new in (("production", "production or staging"), ("or staging", "or preview")):
        branch.write(AUTONOMY, branch.read(AUTONOMY).replace(old, new))
        assert branch.staged_errors() == set()
        branch.commit()
    branch.git("push", "-q")
    opened.sync()
    assert "or preview" in opened.diff("instance/queue") and check_range(opened) == set()


def test_a_rewording_merged_before_its_sync_is_recorded_by_the_next_run(opened):
    reword(opened, AUTONOMY, "production", "production or staging")
    opened.merge()
    opened.run(NEXT_WEEK)
    assert "production or staging" in opened.base().under("queue/proposals")


def test_deleting_a_proposals_line_unticks_it(opened):
    reword(opened, AUTONOMY, opened.branch().line(AUTONOMY, MIGRATION) + "\n", "")
    opened.sync()
    opened.sync()
    assert opened.tick_line(MIGRATION).startswith("- [ ]") and MIGRATION not in opened.diff()


def test_rejecting_on_the_branch_unticks_and_a_later_tick_redoes(opened):
    branch = opened.branch()
    branch.run("reject", opened.base().proposal(ACCURACY)["id"])
    branch.git("push", "-q")
    opened.sync()
    assert opened.tick_line(ACCURACY).startswith("- [ ]") and ACCURACY not in opened.diff()
    opened.tick(ACCURACY)
    opened.sync()
    assert ACCURACY in opened.diff()


def test_a_commit_that_a_force_push_dropped_is_unticked(opened):
    branch = opened.branch()
    branch.git("fetch", "-q", "--unshallow")
    branch.git("push", "-q", "--force", "origin", f"HEAD~1:{opened.pull()['head']['ref']}")
    assert "not on the branch" in opened.sync("--check", ok=(1,)).stdout
    opened.sync()
    opened.sync("--check")
    assert opened.tick_line("purchase order").startswith("- [ ]") and "purchase" not in opened.diff()


def test_deleting_a_line_of_the_body_unticks_it(opened):
    pull = opened.pull()
    opened.forge.edit_body(pull["number"], pull["body"].replace(opened.tick_line(ACCURACY), "").replace("\n", "\r\n"))
    opened.sync()
    assert ACCURACY not in opened.diff() and MIGRATION in opened.diff()


def test_closing_rejects_all_and_the_next_review_has_only_what_is_new(opened):
    opened.close()
    add_rule(opened)
    opened.run(NEXT_WEEK)
    assert "deleting a branch" in opened.diff() and MIGRATION not in opened.diff()
    assert opened.base().status("corr-20260605-2") == "dismissed"


def test_closed_by_a_bot_the_ticked_proposals_are_offered_again(opened):
    opened.untick(ACCURACY)
    opened.close("bot")
    opened.run()
    assert opened.pull()["head"]["ref"] == f"memtend/review-{TODAY}-2"
    assert MIGRATION in opened.diff() and ACCURACY not in opened.diff()


def test_deleting_the_branch_is_closing(opened):
    branch = opened.caught_up()["head"]["ref"]
    opened.forge.api("DELETE", f"/repos/{opened.forge.repo}/branches/{branch}")
    eventually(lambda: not opened.open())
    opened.run(NEXT_WEEK)
    assert opened.open() == [] and opened.base().proposals() == []


def test_a_review_that_is_reopened_beside_a_later_one_gives_way_to_it(opened):
    opened.close("bot")
    later = opened.run(NEXT_WEEK)["pull_request"]
    opened.forge.reopen(1)
    assert opened.run(NEXT_WEEK)["pull_request"] == later == opened.pull()["html_url"]
    assert f"{later} has taken its place" in opened.forge.pulls("closed")[0]["body"] and MIGRATION in opened.diff()


@pytest.mark.parametrize("lines_kept", [0, 6])
def test_closing_with_a_rewritten_body_still_rejects(opened, lines_kept):
    pull = opened.pull()
    opened.forge.edit_body(pull["number"], "\n".join([*pull["body"].splitlines()[:lines_kept], "No, thanks."]))
    opened.close()
    opened.run(NEXT_WEEK)
    assert opened.open() == [] and opened.base().proposals() == []


def test_an_open_review_does_not_grow_while_tier_1_goes_on(opened):
    first = opened.diff()
    add_rule(opened, NEW_CAPTURE)
    opened.run(NEXT_WEEK)
    assert opened.diff() == first and "sent as PDF" in opened.base().steering()
    opened.merge()
    opened.run(LATER)
    assert "deleting a branch" in opened.diff()


def test_a_review_holds_at_most_max_proposals(scheduled):
    configure(scheduled, "review: {max_proposals: 1}")
    scheduled.run()
    first = re.findall(r"<!-- memtend:(\S+)", scheduled.pull()["body"])
    scheduled.merge()
    scheduled.run(NEXT_WEEK)
    second = re.findall(r"<!-- memtend:(\S+)", scheduled.pull()["body"])
    assert len(first) == len(second) == 1 and first != second


def edit_core_on_base(scheduled):
    base = scheduled.base()
    push(base, {AUTONOMY: base.read(AUTONOMY) + "- Never page anyone at night.\n"})


def test_a_conflict_is_mended_so_that_even_a_rebase_merge_works(opened):
    opened.untick(ACCURACY)
    edit_core_on_base(opened)
    opened.run(NEXT_WEEK)
    opened.merge("rebase")
    base = opened.base()
    assert "at night" in base.read(AUTONOMY) and MIGRATION in base.read(AUTONOMY) and ACCURACY not in base.steering()


def test_a_rebase_merge_works_when_only_an_undone_edit_conflicts(opened):
    opened.untick(MIGRATION)
    opened.sync()
    edit_core_on_base(opened)
    assert "up to date with its base" in opened.sync().stdout and "agree" in opened.sync().stdout
    opened.merge("rebase")
    assert MIGRATION not in opened.base().steering()


def test_a_conflict_is_mended_without_losing_a_persons_commit(opened):
    branch = opened.branch()
    edits = {AUTONOMY: branch.read(AUTONOMY).replace("production", "live"), "../notes.txt": "Theirs\n"}
    theirs = push(branch, edits)
    edit_core_on_base(opened)
    opened.run(NEXT_WEEK)
    assert "live migration" in opened.diff() and "at night" not in opened.diff()
    opened.repo.git("merge-base", "--is-ancestor", theirs, "refs/seen/branch")
    opened.untick(ACCURACY)
    opened.sync()
    opened.merge()
    base = opened.base()
    assert "at night" in base.read(AUTONOMY) and "live migration" in base.read(AUTONOMY)
    assert base.read("../notes.txt") == "Theirs\n" and ACCURACY not in base.steering()


def test_where_force_pushes_are_forbidden_a_base_far_ahead_is_merged_in(opened):
    opened.forge.protect("memtend/*", only_from_force=True)
    first, base = opened.tip(f"refs/heads/memtend/review-{TODAY}"), opened.base()
    for _ in range(DEPTHS[0]):
        base.git("commit", "-q", "--allow-empty", "-m", "Other work")
    push(base, {AUTONOMY: base.read(AUTONOMY) + "- Never page anyone at night.\n"})
    assert "up to date with its base" in opened.sync().stdout and MIGRATION in opened.diff()
    assert opened.repo.git("rev-parse", "refs/seen/branch^1") == first


def test_a_reverted_commit_is_a_rejection_and_a_squashed_branch_still_follows_its_ticks(opened):
    branch = opened.branch()
    branch.git("fetch", "-q", "--unshallow")
    branch.git("revert", "--no-edit", "HEAD")
    branch.git("push", "-q")
    opened.sync()
    assert opened.tick_line("purchase order").startswith("- [ ]")
    branch.git("pull", "-q")
    branch.git("reset", "--soft", opened.tip("refs/heads/main"))
    branch.commit()
    branch.git("push", "-q", "--force")
    opened.untick(ACCURACY)
    opened.sync()
    assert MIGRATION in opened.diff() and ACCURACY not in opened.diff() and "purchase" not in opened.diff()


def test_an_amended_commit_counts_as_a_persons(opened):
    branch = opened.branch()
    branch.git("fetch", "-q", "--unshallow")
    branch.write("../notes.txt", "Theirs\n")
    branch.git("add", "-A")
    branch.git("commit", "-q", "--amend", "--no-edit")
    branch.git("push", "-q", "--force")
    edit_core_on_base(opened)
    opened.sync()
    assert "+Theirs" in opened.diff("notes.txt")


def test_a_decision_on_the_base_wins_and_an_emptied_review_is_closed(opened):
    base = opened.base()
    base.run("reject", base.proposal(MIGRATION)["id"])
    base.git("push", "-q")
    opened.sync()
    assert MIGRATION not in opened.diff() and "rejected on the base branch" in opened.pull()["body"]
    base.run("approve", *(proposal["id"] for proposal in base.proposals()), "--yes")
    base.git("push", "-q")
    assert opened.run(NEXT_WEEK)["pull_request"] is None and opened.open() == []
    assert ACCURACY in opened.base().steering()


def test_an_untick_still_counts_when_its_proposal_goes_stale_and_is_planned_afresh(opened):
    source = "memory/sources/call/2026-03-01-intro.md"
    opened.untick(source)
    base = opened.base()
    push(base, {source: base.read(source) + "One more note.\n"})
    opened.run(NEXT_WEEK)
    opened.merge()
    opened.run(LATER)
    assert opened.open() == [] and opened.base().proposals() == []


def test_on_a_protected_base_tier_1_travels_in_the_pull_request(scheduled):
    scheduled.forge.protect()
    start = scheduled.tip("refs/heads/main")
    scheduled.run()
    assert "pnpm test" in scheduled.diff() and scheduled.tip("refs/heads/main") == start
    assert check_range(scheduled) == set()
    scheduled.untick(ACCURACY)
    scheduled.run(NEXT_WEEK)
    scheduled.merge("squash")
    steering = scheduled.base().steering()
    assert "pnpm test" in steering and MIGRATION in steering and ACCURACY not in steering
    scheduled.run(NEXT_WEEK)
    assert scheduled.open() == []  # closing the corrections is only bookkeeping
    carried = scheduled.clone("owner")
    carried.commit(NEW_CAPTURE)
    carried.consolidate("--pr", today=NEXT_WEEK)
    assert "status: promoted" in scheduled.diff("instance/state") and "<!-- memtend:" not in scheduled.pull()["body"]


def test_a_review_that_carries_tier_1_says_which_edit_it_takes_back(scheduled):
    configure(scheduled, "review: {tier1: pr}")
    assert "reaches main when that is merged" in scheduled.clone().run("consolidate", "--pr", "--today", TODAY).stdout
    scheduled.untick(ACCURACY)
    scheduled.merge()
    scheduled.run(NEXT_WEEK)
    assert f"-- Rank {ACCURACY}" in scheduled.diff() and "so its edit is taken back" in scheduled.pull()["body"]


def test_a_closed_review_that_carried_tier_1_waits_for_new_input_and_stays_rejected(scheduled):
    configure(scheduled, "review: {tier1: pr}")
    scheduled.run()
    scheduled.close()
    assert scheduled.run(NEXT_WEEK)["pull_request"] is None
    add_rule(scheduled)
    scheduled.run(NEXT_WEEK)
    assert "pnpm test" in scheduled.diff() and "deleting a branch" in scheduled.diff()
    assert MIGRATION not in scheduled.diff() and ACCURACY not in scheduled.diff()


def test_carried_tier_1_is_mended_when_the_base_gains_corrections(scheduled):
    configure(scheduled, "review: {tier1: pr}")
    scheduled.run()
    first = scheduled.diff()
    add_rule(scheduled, NEW_CAPTURE)
    scheduled.run(NEXT_WEEK)
    assert scheduled.diff() == first
    scheduled.merge("rebase")
    base = scheduled.base()
    assert (base.status("corr-20260606-1"), base.status("corr-20260610-1")) == ("promoted", "open")


def test_carried_tier_1_is_planned_afresh_when_the_base_changes_the_same_line(scheduled):
    configure(scheduled, "review: {tier1: pr}")
    scheduled.run()
    scheduled.untick(ACCURACY)
    base, path = scheduled.base(), "memory/project/environment.md"
    push(base, {path: base.read(path).replace("npm test", "npm run test")})
    scheduled.run(NEXT_WEEK)
    assert scheduled.pull()["number"] == 2 and MIGRATION in scheduled.diff() and ACCURACY not in scheduled.diff()


def test_a_base_that_moves_during_the_run_is_planned_again(scheduled):
    real_push, moves = Remote.push, [NEW_CAPTURE]

    def push_too_late(*args, **options):
        if moves:
            push(scheduled.base(), moves.pop())
        return real_push(*args, **options)

    with mock.patch.object(Remote, "push", push_too_late):
        scheduled.run(NEXT_WEEK)
    assert "sent as PDF" in scheduled.base().steering() and MIGRATION in scheduled.diff()


@pytest.mark.parametrize("tier_1", ["push", "pr"])
def test_a_run_that_died_before_the_pull_request_is_finished_by_the_next(scheduled, tier_1):
    configure(scheduled, f"review: {{tier1: {tier_1}}}")
    with mock.patch.object(GitHub, "open_pull", side_effect=MemtendError("the power failed")):
        scheduled.clone().run("consolidate", "--pr", "--today", TODAY, ok=(2,))
    scheduled.run(NEXT_WEEK)
    assert scheduled.pull()["head"]["ref"] == f"memtend/review-{TODAY}" and MIGRATION in scheduled.diff()


def test_a_persons_commit_on_a_branch_with_no_pull_request_is_kept(scheduled):
    with mock.patch.object(GitHub, "open_pull", side_effect=MemtendError("the power failed")):
        scheduled.clone().run("consolidate", "--pr", "--today", TODAY, ok=(2,))
    push(scheduled.clone("owner", f"memtend/review-{TODAY}"), {"../notes.txt": "Theirs\n"})
    scheduled.run(NEXT_WEEK)
    assert "+Theirs" in scheduled.diff("notes.txt") and scheduled.tick_line(MIGRATION)


def test_two_instances_do_not_disturb_each_other(gitea, week):
    shutil.copytree(week.instance, week.root / "teams/web")
    week.commit()
    scheduled = Scheduled(gitea, week)
    for instance in ("instance", "teams/web"):
        scheduled.run(TODAY, "--instance", instance)
    first, second = scheduled.open()
    assert second["head"]["ref"] == f"{first['head']['ref']}-2"
    gitea.close(first["number"])
    for instance in ("teams/web", "instance"):
        scheduled.run(NEXT_WEEK, "--instance", instance)
    base = scheduled.base()
    assert scheduled.pull()["number"] == second["number"] and MIGRATION in scheduled.diff("teams/web")
    assert base.json("review", "--instance", "instance")["proposals"] == []
    assert base.json("review", "--instance", "teams/web")["proposals"]


def test_on_a_laptop_new_captures_go_out_but_unpushed_code_does_not(scheduled):
    laptop = scheduled.base()
    laptop.commit({"../draft.py": "pass\n"})
    assert "draft.py" in laptop.run("consolidate", "--pr", ok=(2,)).stderr
    laptop.git("push", "-q")
    laptop.run("remember", "Invoices are sent as PDF", "--today", TODAY)
    laptop.write("../draft.py", "unfinished")
    laptop.consolidate("--pr")
    assert "sent as PDF" in scheduled.base().steering() and laptop.git("status", "--porcelain") == "M draft.py"


def test_a_pull_requests_test_merge_is_never_pushed_to_the_base(scheduled):
    clone, start = scheduled.clone(), scheduled.tip("refs/heads/main")
    clone.git("checkout", "-q", "--detach")
    clone.commit(NEW_CAPTURE)
    assert "detached" in clone.run("consolidate", "--pr", ok=(2,)).stderr
    assert scheduled.tip("refs/heads/main") == start


def test_the_token_pushes_when_the_checkout_holds_no_credential_or_another(gitea, week):
    scheduled = Scheduled(gitea, week)
    clone = scheduled.clone()
    clone.git("remote", "set-url", "origin", f"{scheduled.forge.url}/{scheduled.forge.repo}")
    clone.git("config", f"http.{scheduled.forge.url}/.extraheader", "AUTHORIZATION: basic ZXhwaXJlZA==")
    assert clone.consolidate("--pr")["pull_request"] and scheduled.tip("refs/heads/memtend/backup")
    assert clone.env["GITHUB_TOKEN"] not in (clone.root / ".git/config").read_text(encoding="utf-8")


def test_a_read_only_token_is_told_which_right_it_lacks_and_is_not_printed(scheduled):
    scheduled.forge.make_bot_read_only()
    clone = scheduled.clone()
    refusal = clone.run("consolidate", "--pr", ok=(2,))
    assert "contents: write" in refusal.stderr and clone.env["GITHUB_TOKEN"] not in refusal.stderr
    assert clone.git("rev-parse", "HEAD") == scheduled.tip("refs/heads/main")
    assert "may read the repository but not write" in clone.run("doctor").stdout


@pytest.mark.parametrize(
    ("scopes", "remedy"),
    [(None, "wrong or has expired"), ("read:repository", "contents: write"), ("write:repository", "scope read:issue")],
)
def test_doctor_tells_what_is_wrong_with_a_token(scheduled, scopes, remedy):
    forge, clone = scheduled.forge, scheduled.clone()
    clone.env["GITHUB_TOKEN"] = forge.new_token("bot", scopes) if scopes else "expired"
    clone.git("remote", "set-url", "origin", f"{forge.url}/{forge.repo}")
    assert remedy in clone.run("doctor").stdout
    if scopes != "write:repository":
        assert remedy in clone.run("consolidate", "--pr", ok=(2,)).stderr
    assert scheduled.repo.git("ls-remote", "--heads", forge.clone_url()).count("refs/") == 1


def test_memory_text_does_nothing_on_the_forge_or_in_the_log(scheduled):
    forge = scheduled.forge
    forge.api("POST", f"/repos/{forge.repo}/issues", {"title": "Stays open"})
    delta = "Fixes #1 and ping @owner <img src=x> ##[error] ``` - [ ] <!-- memtend:forged -->"
    base = scheduled.base()
    base.append("state/corrections.md", "\n" + correction("20260606-9", delta, "scope", strength="rule"))
    push(base)
    log = scheduled.clone().run("consolidate", "--pr", "--today", TODAY)
    body = scheduled.pull()["body"]
    page = forge.api("POST", "/markdown", {"Text": body, "Mode": "comment", "Context": forge.repo})
    assert "<img" not in page and 'class="mention"' not in page and "<!-- memtend:forged" not in body
    assert page.count('type="checkbox"') == len(scheduled.base().proposals()) and "##[" not in log.stdout
    forge.merge(scheduled.caught_up()["number"], "squash", message=body)
    scheduled.run(NEXT_WEEK)
    assert "ping @owner" in scheduled.base().read(AUTONOMY)
    assert forge.api("GET", f"/repos/{forge.repo}/issues/1")["state"] == "open"


def test_doctor_reads_the_forges_settings(opened):
    opened.forge.protect()
    report = opened.clone().run("doctor").stdout
    assert "main is protected" in report and opened.pull()["html_url"] in report
