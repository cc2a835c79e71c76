"""One file over HTTP, with a bounded wait."""

from collections.abc import Callable
from pathlib import Path
from urllib.parse import urlsplit

import requests
from tenacity import Retrying, retry_if_exception, stop_after_attempt, wait_exponential

from rsbench.errors import UnavailableError

Report = Callable[[int, int | None], None]

ATTEMPTS = 3
FIRST_PAUSE = 0.5
TIMEOUT = 8.0
# A host that has not answered gets one short try, so a run over many sets waits for it only once.
SHORT_TIMEOUT = 2.0
_silent_hosts: set[str] = set()


class NotFoundError(UnavailableError):
    """The server works, but has nothing at this address."""


def download(url: str, target: Path, report: Report) -> bool:
    """Save `url` as `target`, reporting the bytes done and expected. An error's message is its reason.

    Returns whether the server marked the file's end. If it only hung up, the file may be cut short.
    """
    host = urlsplit(url).netloc
    attempts, timeout = (1, SHORT_TIMEOUT) if host in _silent_hosts else (ATTEMPTS, TIMEOUT)
    _silent_hosts.discard(host)
    retrying = Retrying(
        retry=retry_if_exception(_may_pass),
        stop=stop_after_attempt(attempts),
        wait=wait_exponential(multiplier=FIRST_PAUSE),
        reraise=True,
    )
    try:
        return retrying(_save, url, target, report, timeout)
    except requests.HTTPError as error:
        status = error.response.status_code
        kind = NotFoundError if status == requests.codes.not_found else UnavailableError
        raise kind(f"{host} answered HTTP {status}") from error
    except requests.exceptions.SSLError as error:
        raise UnavailableError(f"the certificate of {host} could not be verified") from error
    except (requests.ConnectionError, requests.Timeout) as error:
        _silent_hosts.add(host)
        raise UnavailableError(f"{host} did not answer") from error
    except requests.exceptions.ChunkedEncodingError as error:
        raise UnavailableError(f"{host} cut the download short") from error
    except OSError as error:
        raise UnavailableError(f"the download failed: {error}") from error


def _save(url: str, target: Path, report: Report, timeout: float) -> bool:
    # Without compression in transit, Content-Length counts the bytes that arrive here.
    with requests.get(url, headers={"Accept-Encoding": "identity"}, stream=True, timeout=timeout) as response:
        response.raise_for_status()
        length = response.headers.get("Content-Length", "")
        total = int(length) if length.isdecimal() else None
        with target.open("wb") as file:
            report(0, total)
            for chunk in response.iter_content(1 << 16):
                file.write(chunk)
                report(file.tell(), total)
        return total is not None or "chunked" in response.headers.get("Transfer-Encoding", "").lower()


def _may_pass(error: BaseException) -> bool:
    if isinstance(error, requests.HTTPError):
        status = error.response.status_code
        return status >= 500 or status == requests.codes.too_many_requests
    return isinstance(error, requests.RequestException)
