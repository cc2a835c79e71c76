"""One file over HTTP, with a bounded wait."""

from collections import Counter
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
# After so many downloads in a row without an answer, a host is taken to be down. Silence is then not
# retried, so a run over many sets does not wait three times for each. A try keeps its whole timeout.
SILENCES_WHEN_DOWN = 2
_silences: Counter[str] = Counter()
_NO_ANSWER = (requests.ConnectionError, requests.Timeout)


class NotFoundError(UnavailableError):
    """The server works, but has nothing at this address."""


def download(url: str, target: Path, report: Report) -> bool:
    """Save `url` as `target`, reporting the bytes done and expected. An error's message is its reason.

    Returns whether the server marked the file's end. If it only hung up, the file may be cut short.
    """
    host = urlsplit(url).netloc
    silences = _silences.pop(host, 0)
    proxy = _proxy_for(url)
    server = f"{host}, through the proxy {proxy}," if proxy else host
    retrying = Retrying(
        retry=retry_if_exception(lambda error: _may_pass(error, is_down=silences >= SILENCES_WHEN_DOWN)),
        stop=stop_after_attempt(ATTEMPTS),
        wait=wait_exponential(multiplier=FIRST_PAUSE),
        reraise=True,
    )
    try:
        return retrying(_save, url, target, report)
    except requests.HTTPError as error:
        status = error.response.status_code
        kind = NotFoundError if status == requests.codes.not_found else UnavailableError
        raise kind(f"{server} answered HTTP {status}") from error
    except requests.exceptions.SSLError as error:
        raise UnavailableError(f"the certificate of {host} could not be verified") from error
    except _NO_ANSWER as error:
        _silences[host] = silences + 1
        if proxy:
            # A proxy that hangs cannot be told from a server that hangs behind it.
            raise UnavailableError(
                f"the proxy {proxy} gave no answer from {host}; check that it runs, or change HTTPS_PROXY"
            ) from error
        raise UnavailableError(f"{host} did not answer") from error
    except requests.exceptions.ChunkedEncodingError as error:
        raise UnavailableError(f"{server} cut the download short") from error
    except OSError as error:
        raise UnavailableError(f"the download failed: {error}") from error


def _save(url: str, target: Path, report: Report) -> bool:
    # Without compression in transit, Content-Length counts the bytes that arrive here.
    with requests.get(url, headers={"Accept-Encoding": "identity"}, stream=True, timeout=TIMEOUT) as response:
        response.raise_for_status()
        length = response.headers.get("Content-Length", "")
        total = int(length) if length.isdecimal() else None
        with target.open("wb") as file:
            report(0, total)
            for chunk in response.iter_content(1 << 16):
                file.write(chunk)
                report(file.tell(), total)
        return total is not None or "chunked" in response.headers.get("Transfer-Encoding", "").lower()


def _proxy_for(url: str) -> str:
    """The address of the proxy that requests will use, if any, without its user and password."""
    proxy = requests.utils.select_proxy(url, requests.utils.get_environ_proxies(url)) or ""
    return proxy.rpartition("@")[2].rpartition("://")[2].rstrip("/")


def _may_pass(error: BaseException, is_down: bool) -> bool:
    if isinstance(error, _NO_ANSWER):
        return not is_down
    if isinstance(error, requests.HTTPError):
        status = error.response.status_code
        return status >= 500 or status == requests.codes.too_many_requests
    return isinstance(error, requests.RequestException)
