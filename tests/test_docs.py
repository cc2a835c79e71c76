"""Runs every command, snippet and config of the manual, checks the output that it quotes, and its links."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from rsbench.cli import app
from rsbench.data.loading import availability

ROOT = Path(__file__).parents[1]
FOLDERS = (".", "docs", "datasets", "examples", "results")
PAGES = [page for folder in FOLDERS for page in sorted((ROOT / folder).glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())

# A block after `<!-- file: NAME -->` is saved under that name. One after `<!-- excerpt: NAME -->` quotes it.
BLOCK = re.compile(r"(?:<!-- (file|excerpt): (\S+) -->\s*)?^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def narrowed(arguments):
    """Less of the same work, for the commands that would take long as a page gives them."""
    if arguments[0] in ("compare", "reproduce", "sweep") and "--dataset" not in arguments:
        return [*arguments, "--dataset", "wine"]
    if "configs/msds_qsar.yaml" in arguments:
        return [*arguments, "--set", "folds=2"]
    return arguments


def assert_quotes(quoted, actual):
    """Lines may break anywhere, and a line of `...` stands for any text."""
    rest = " ".join(actual.split())
    for part in re.split(r"^\.\.\.$", quoted, flags=re.MULTILINE):
        if words := " ".join(part.split()):
            _, found, rest = rest.partition(words)
            assert found, f"The page quotes\n{part}\nbut the output is\n{actual}"


def run_session(text, cli):
    """Each line that starts with `$` is a command, and the lines below it quote its output."""
    for entry in re.split(r"^\$ ", text.replace("\\\n", " "), flags=re.MULTILINE)[1:]:
        command, _, quoted = entry.partition("\n")
        program, *arguments = shlex.split(command, comments=True)
        assert program == "rsbench"
        if "qsar" in command and availability("qsar") == "download":
            assert "biodeg.csv" in cli.refusal(shlex.join(arguments))
            continue
        printed = cli(shlex.join(narrowed(arguments))).stdout
        assert printed
        assert_quotes(quoted, printed)


def anchors_of(page):
    """The anchors that GitHub gives to a page's headings."""
    prose = BLOCK.sub("", page.read_text(encoding="utf-8"))
    headings = re.findall(r"^#+ (.*)", prose, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(link, page):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors_of(target))


@each_page
def test_the_page_runs(page, cli, request):
    blocks = BLOCK.findall(page.read_text(encoding="utf-8"))
    if not any(role == "excerpt" for role, *_ in blocks):
        request.getfixturevalue("no_files_of_reports")
    for folder in ("configs", "examples"):
        shutil.copytree(ROOT / folder, folder)
    names = {"__name__": "__main__"}
    for role, file, language, text in blocks:
        assert language in ("console", "python", "yaml", "text", "toml", "sh", "matlab"), text
        if role == "file":
            Path(file).write_text(text, encoding="utf-8")
        elif role == "excerpt":
            assert_quotes(text, Path(file).read_text(encoding="utf-8"))
        elif language == "python":
            exec(compile(text, page.name, "exec"), names)
        elif language == "yaml":
            Path("snippet.yaml").write_text(text, encoding="utf-8")
            assert "Nothing was run" in cli("run snippet.yaml --dry-run").words
        elif language == "console":
            run_session(text, cli)


@each_page
def test_links_and_make_targets_exist(page):
    text = page.read_text(encoding="utf-8")
    targets = re.findall(r"^([a-z-]+):", (ROOT / "Makefile").read_text(encoding="utf-8"), re.MULTILINE)
    assert set(re.findall(r"(?:^|`)make ([a-z-]+)", text, re.MULTILINE)) <= set(targets)
    links = re.findall(r'(?:\]\(|<img src=")(?!https?:)([^)"]+)', BLOCK.sub("", text))
    assert [link for link in links if not leads_somewhere(link, page)] == []


def test_every_command_is_listed():
    page = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")
    listed = re.findall(r"^\| `([a-z]+)", page, re.MULTILINE)
    assert sorted(listed) == sorted(command.callback.__name__ for command in app.registered_commands)
