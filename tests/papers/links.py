"""Follows the links of a folder's pages."""

import re
from urllib.parse import unquote


def dead_links(folder):
    pages = {page.resolve(): page.read_text(encoding="utf-8") for page in folder.rglob("*.html")}
    dead = []
    for page, text in pages.items():
        for link in set(re.findall(r'href="([^"]+)"', text)):
            path, _, anchor = unquote(link).partition("#")
            target = (page.parent / path).resolve() if path else page
            if link.startswith("data:"):
                continue
            if not target.is_file() or (anchor and f'id="{anchor}"' not in pages[target]):
                dead.append((page.name, link))
    return dead
