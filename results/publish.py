"""Copies a reproduction's main files into results/published, for `make publish-results`."""

import argparse
import shutil
from pathlib import Path

HERE = Path(__file__).parent
KEPT = ("claims.csv", "comparison.csv", "fall.csv", "tables/*.md", "figures/*.png")


def publish(source: Path, target: Path) -> None:
    if not (source / "claims.csv").is_file():
        raise SystemExit(f"{source} holds no finished reproduction, so nothing was changed")
    for pattern in KEPT:
        for stale in target.glob(pattern):
            stale.unlink()
        for file in source.glob(pattern):
            copy = target / file.relative_to(source)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", nargs="?", type=Path, default=HERE / "reproduction")
    parser.add_argument("target", nargs="?", type=Path, default=HERE / "published")
    publish(**vars(parser.parse_args()))
