import json

import pytest


def package_json(**tables):
    return json.dumps(tables)


def test_a_symbol_is_stale_once_no_code_holds_it_and_the_cause_is_its_last_removal(project):
    code = "def fetch_potter():\n    return use_cache()\n"
    project.commit({"a.py": code, "AGENTS.md": "Call `fetch_potter()`, `use_cache` and `never_there`\n"})
    project.commit({"a.py": "pass\n", "b.py": code})
    assert project.stale() == []
    project.commit({"b.py": "def fetch_potters():\n    pass\n", "README.md": "fetch_potter\n"})
    cause = project.repo.git("rev-parse", "HEAD").strip()
    project.commit({"b.py": "pass\n"})
    assert [(stale.kind, stale.text, stale.cause.commit) for stale in project.stale()] == [
        ("symbol", "fetch_potter", cause)
    ]


@pytest.mark.parametrize("code", ['os.environ["KILN_URL"]', "process.env.KILN_URL", 'os.Getenv("KILN_URL")'])
def test_an_environment_variable_that_nothing_reads_is_stale(project, code):
    project.commit({"app.src": f"url = {code}\n", "AGENTS.md": "Set KILN_URL first\n"})
    project.commit({"app.src": "url = 1\n"})
    assert [(stale.kind, stale.text) for stale in project.stale()] == [("env", "KILN_URL")]


def test_a_symbol_written_down_after_its_removal_is_left_alone(project):
    project.commit({"a.py": "def fetch_potter(): ...\n"})
    project.commit({"a.py": "pass\n"})
    project.commit({"AGENTS.md": "Mind `fetch_potter`\n"})
    assert project.stale() == []


@pytest.mark.parametrize(
    ("manifest", "content", "command"),
    [
        ("package.json", '{"scripts": {"NAME": "playwright test"}}', "pnpm --filter web"),
        ("composer.json", '{"scripts": {"NAME": "phpunit"}}', "composer"),
        ("Makefile", "NAME: build\n\tpytest\n", "make -s"),
        ("justfile", "NAME *args:\n    pytest\n", "just"),
    ],
)
def test_a_script_with_the_same_command_under_a_new_name_is_a_certain_rename(project, manifest, content, command):
    project.commit({manifest: content.replace("NAME", "e2e"), "AGENTS.md": f"Run `{command} e2e`, or just e2e it\n"})
    project.commit({manifest: content.replace("NAME", "browser")})
    assert [(stale.text, stale.replacement, stale.is_certain) for stale in project.stale()] == [
        ("e2e", "browser", True)
    ]


@pytest.mark.parametrize(
    ("manifest", "content", "name", "old", "new"),
    [
        ("package.json", '{"dependencies": {"next": "^N.0.2"}}', "Next.js ", "14", "15"),
        ("package.json", '{"engines": {"node": ">=N"}}', "**Node**: v", "18", "22"),
        ("pyproject.toml", '[project]\nrequires-python = ">=N"', "Python ", "3.9", "3.12"),
        ("pyproject.toml", '[project]\ndependencies = ["Django[argon2]>=N,<9"]', "Django ", "4.2", "5.1"),
        ("pyproject.toml", '[tool.poetry.dependencies]\npydantic = "^N.1"', "Pydantic v", "1", "2"),
        ("requirements.txt", "flask==N.0  # web", "Flask ", "2", "3"),
        ("go.mod", "module kiln\n\ngo N.1\n", "Go ", "1.21", "1.23"),
        ("go.mod", "require (\n\texample.com/labstack/echo/vN vN.0.1\n)\n", "Echo v", "3", "4"),
        ("Cargo.toml", '[dependencies]\naxum = { version = "N" }', "axum ", "0.6", "0.7"),
        ("app/build.gradle.kts", "android { targetSdk = N }", "Target SDK: ", "34", "35"),
        ("gradle/libs.versions.toml", '[versions]\nkotlin = "N.0"', "Kotlin ", "1.9", "2.0"),
        ("pom.xml", "<properties><java.version>N</java.version></properties>", "Java ", "17", "21"),
        ("Gemfile", "gem 'rails', '~> N.0'", "Rails ", "7.1", "8.0"),
        ("composer.json", '{"require": {"laravel/framework": "^N.0"}}', "Laravel ", "10", "11"),
        ("Kiln.csproj", "<TargetFramework>netN.0</TargetFramework>", ".NET ", "6", "8"),
        (".nvmrc", "vN.3.0\r\n", "Node.js ", "18", "20"),
        (".tool-versions", "ruby N.1\n", "Ruby ", "3.2", "3.3"),
    ],
)
def test_a_version_follows_its_manifest(project, manifest, content, name, old, new):
    project.commit({manifest: content.replace("N", old), "AGENTS.md": f"- We are on {name}{old}.\n"})
    project.commit({manifest: content.replace("N", new)})
    assert project.mends() == [(old, new)]


def test_a_version_that_is_still_right_or_never_was_is_left_alone(project):
    text = "React 17 and Vite 2\n"
    project.commit({"package.json": package_json(dependencies={"react": "17.0.1", "vite": "4"}), "AGENTS.md": text})
    project.commit({"package.json": package_json(dependencies={"react": "17.2.0", "vite": "5"})})
    assert project.stale() == []


def test_a_dependency_is_stale_when_it_is_named_as_one_and_nothing_runs_it(project):
    text = "- Dates use `moment`\n- Wait a moment\n- Lint with `eslint`\n"
    project.commit({"package.json": package_json(dependencies={"moment": "2", "eslint": "9"}), "AGENTS.md": text})
    project.commit({"package.json": "{}", "ci.yml": "run: npx eslint\n"})
    assert [(stale.kind, stale.line) for stale in project.stale()] == [("dependency", 1)]


@pytest.mark.parametrize("broken", ["<<<<<<< ours\n{", "[]", '{"scripts": 3}'])
def test_a_manifest_that_cannot_be_read_is_no_evidence(project, broken):
    manifest = package_json(scripts={"e2e": "a"}, dependencies={"moment": "2"})
    project.commit({"package.json": manifest, "AGENTS.md": "`npm run e2e` needs `moment` 2\n"})
    project.commit({"package.json": broken})
    assert project.stale() == []


@pytest.mark.parametrize(
    "text",
    ["Open /kilns/<KILN_ID>", "Use camel case, e.g. `fireKiln`", "```js\nfunction fireKiln() {}\nfireKiln()\n```"],
)
def test_a_placeholder_or_an_example_is_not_a_symbol_of_the_code(project, text):
    project.commit({"a.js": "function fireKiln() { return process.env.KILN_ID }\n", "AGENTS.md": f"{text}\n"})
    project.commit({"a.js": "\n"})
    assert project.stale() == []


@pytest.mark.parametrize(
    ("old", "before", "after", "new"),
    [
        ("KILN_URL", 'os.environ["KILN_URL"]', 'os.environ["KILN_BASE_URL"]', "KILN_BASE_URL"),
        ("KILN_URL", 'os.environ["KILN_URL"]', 'os.environ["DEBUG"]', ""),
        ("get_pot", "def get_pot():\n    return db.pot", "def load_pot():\n    return db.pot", "load_pot"),
        ("get_pot", "def get_pot():\n    return db.pot", "def get_kiln():\n    return db.kiln", ""),
        ("get_pot", "def get_pot(): ...\ndef get_kiln(): ...", "def get_kiln(): ...", ""),
    ],
)
def test_a_name_that_took_an_old_ones_place_is_offered_but_not_certain(project, old, before, after, new):
    project.commit({"app.py": f"{before}\n", "AGENTS.md": f"- Use `{old}`\n"})
    project.commit({"app.py": f"{after}\n"})
    assert [(stale.text, stale.replacement, stale.is_certain) for stale in project.stale()] == [(old, new, False)]


def test_a_neighbours_script_does_not_stand_in_for_a_packages_own(project):
    text = "- Start with `pnpm dev`\n- The server: `pnpm --filter api dev`\n- Or `cd ../api && pnpm dev`\n"
    manifests = {f"{name}/package.json": package_json(scripts={"dev": name}) for name in ("web", "api")}
    project.commit({**manifests, "web/AGENTS.md": text})
    project.commit({"web/package.json": package_json(scripts={"start": "web"})})
    assert [(stale.line, stale.replacement) for stale in project.stale("web/AGENTS.md")] == [(1, "start")]


@pytest.mark.parametrize(
    ("line", "is_stale"),
    [
        ("`make seed`: used to fill the database", True),
        ("Run `make seed` if a table was dropped", True),
        ("Fill it with `make seed` (observed, 2026-06-01, source: what was said)", True),
        ("`make seed` used to fill the database", False),
        ("`make seed` was removed, if you wonder", False),
    ],
)
def test_a_word_of_the_past_counts_only_when_it_is_said_of_the_thing(project, line, is_stale):
    project.commit({"Makefile": "seed:\n\tpython seed.py\n", "AGENTS.md": f"- {line}\n"})
    project.commit({"Makefile": "\n"})
    assert bool(project.stale()) == is_stale
