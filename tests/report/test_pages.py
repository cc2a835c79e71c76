"""Links, verdicts and pages apart; and the pages in a real browser."""

import re

from rsbench.report import (
    Cell,
    Link,
    Paragraph,
    Report,
    Section,
    Table,
    build_report,
    single_page,
    write_report,
)
from rsbench.results.folder import Folder
from tests.made_up_results import DELTAS, algorithm, fail, made_up
from tests.report.browser import browser_tab, faults_of


def linked_report():
    claims = Table(
        "claims", "Claims", [["Claim", "Verdict"]], [["a", Cell("no", link="#proof", verdict="no")]]
    )
    proof = Table("proof", "Proof", [["a"]], [[Cell("back", link="#claims")]])
    sentence = Paragraph(["See ", Link("more", "#more"), " and ", Link("nothing", "#missing"), "."])
    sections = [Section("Claims", [sentence, claims]), Section("Evidence", [proof], "more", apart=True)]
    return Report("Paper", sections, parent=Link("All papers", "../report.html"))


def test_links_find_their_tables_on_any_page(tmp_path):
    write_report(report := linked_report(), Folder(tmp_path))
    first, apart = ((tmp_path / name).read_text("utf-8") for name in ("report.html", "pages/more.html"))
    assert '<span class="verdict no"><a href="pages/more.html#table-proof">no</a></span>' in first
    assert 'See <a href="pages/more.html#section-more">more</a> and nothing.' in first
    assert "Proof" not in first
    for target in ("../report.html#table-claims", "../../report.html", "../tables/proof.tex"):
        assert f'href="{target}"' in apart
    assert report.address("proof", "msds") == "msds/pages/more.html#table-proof"
    assert report.address("missing", "msds") == ""


def test_a_single_page_needs_no_other_file():
    page = single_page(linked_report())
    targets = set(re.findall('href="([^"]*)"', page)) - {"../report.html"}
    assert "#table-proof" in targets
    assert all(f'id="{target[1:]}"' in page for target in targets)


def test_no_link_is_dead_and_nothing_is_cut_off_on_a_phone_a_laptop_or_paper(tmp_path):
    def edit(tables, _):
        fail(tables, "glass", "rival_number_3", reason=f"No file {'/a_long_path' * 15}.csv was found.")

    algorithms = [algorithm("mine", DELTAS), *(f"rival_number_{number}" for number in range(11))]
    with browser_tab() as tab:
        results = made_up(tmp_path, ["cardiotocography", "glass"], algorithms, edit=edit)
        write_report(build_report(results), Folder(tmp_path))
        assert faults_of(tab, tmp_path / "report.html") == []

        (tmp_path / "tables/size.csv").unlink()
        page = tmp_path / "pages/reducts.html"
        page.write_text(page.read_text("utf-8").replace("<table", '<table style="width: 2000px"'), "utf-8")
        faults = " ".join(faults_of(tab, page, follow=False))
    assert all(words in faults for words in ("A4: table-size is cut off", "laptop: table-size", "size.csv"))
