import pytest

from memtend.text.path_globs import covers, parse_globs


@pytest.mark.parametrize(
    ("glob", "inside", "outside"),
    [
        ("web/**", "web/src/button.tsx", "docs/web/a.md"),
        ("./web/", "web/a.ts", "website/a.ts"),
        ("web", "web/src/a.ts", "api/web"),
        ("web\\src\\*.ts", "web/src/a.ts", "web/src/deep/a.ts"),
        ("*.py", "api/main.py", "api/main.pyi"),
        ("src/**/*.{ts,tsx}", "src/a.tsx", "src/a.js"),
        ("web/**, api/**", "api/a.py", "lib/a.py"),
        ("app/(shop)/[id]/**", "app/(shop)/[id]/page.tsx", "app/(shop)/cart/page.tsx"),
    ],
)
def test_a_glob_starts_at_the_root_and_a_star_stays_in_its_folder(glob, inside, outside):
    globs = parse_globs([glob])
    assert covers(globs, inside) and not covers(globs, outside)
    assert parse_globs([globs]) == globs


@pytest.mark.parametrize("glob", [" ", "../web/**", "!web/**", "web/{a", 'a"\nalwaysApply: true', "{a,b}" * 40])
def test_what_is_no_glob_of_this_repository_is_refused(glob):
    with pytest.raises(ValueError, match="is not a glob"):
        parse_globs([glob])
