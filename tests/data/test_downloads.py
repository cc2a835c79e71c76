"""Downloads from a loopback stand-in for UCI, and UCI's own files supplied by hand."""

import json
import socket
import struct
import sys
import time
import zlib
from collections import Counter
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
from scipy.io import savemat

from rsbench.data.catalogue import download
from rsbench.data.catalogue.entries import CATALOGUE
from rsbench.data.loading import availability, load_dataset
from rsbench.errors import InputError, UnavailableError
from tests.support import supplied
from tests.uci_server import cut_short, hang, running_server, without_length

QSAR, OLD_QSAR = CATALOGUE["qsar"].addresses
HTML = b"<!doctype html><html><body>Down for maintenance</body></html>"


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("RSBENCH_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def originals():
    """The folder of reference copies, taken before `uci` hides it."""
    return supplied("raw").parent


@pytest.fixture
def uci(cache, monkeypatch):
    monkeypatch.delenv("RSBENCH_DATA", raising=False)
    monkeypatch.setattr(download, "FIRST_PAUSE", 0)
    monkeypatch.setattr(download, "_silences", Counter())
    with running_server() as server:
        monkeypatch.setenv("RSBENCH_UCI_URL", server.url)
        yield server


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(download, "TIMEOUT", 0.3)


def lookalike(name):
    """Random values with a catalogue set's shape and classes."""
    entry = CATALOGUE[name]
    values = np.random.default_rng(0).integers(0, 9, (entry.rows, entry.attributes))
    labels = np.repeat(list(entry.classes), list(entry.classes.values()))
    return pd.DataFrame(values).add_prefix("v").assign(label=labels)


def zipped(members):
    buffer = BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def rarred(name, content):
    """A RAR 4 archive that stores one file uncompressed."""

    def block(kind, flags, body):
        header = struct.pack("<BHH", kind, flags, 7 + len(body)) + body
        return struct.pack("<H", zlib.crc32(header) & 0xFFFF) + header

    size, stored = len(content), 0x30
    file = struct.pack("<IIBIIBBHI", size, size, 2, zlib.crc32(content), 0, 20, stored, len(name), 0x20)
    blocks = [
        block(0x73, 0, bytes(6)),
        block(0x74, 0x8000, file + name.encode()),
        content,
        block(0x7B, 0, b""),
    ]
    return b"Rar!\x1a\x07\x00" + b"".join(blocks)


def biodeg(table=None):
    return (lookalike("qsar") if table is None else table).to_csv(sep=";", header=False, index=False).encode()


def qsar_archive(table=None):
    return zipped({"biodeg.csv": biodeg(table)})


def assert_holds(dataset, table):
    np.testing.assert_array_equal(dataset.X.astype(float), table.iloc[:, :-1])
    assert list(dataset.y) == list(table.iloc[:, -1])


def test_a_set_is_downloaded_once_with_progress(uci, cache, capsys):
    body, calls = qsar_archive(), []
    uci.serve(QSAR, body)
    assert availability("qsar") == "download"
    dataset = load_dataset("qsar", progress=lambda *call: calls.append(call))
    assert_holds(dataset, lookalike("qsar"))
    assert dataset.X.columns[0] == "SpMax_L" and "Mansouri" in dataset.credit
    assert (calls[0], calls[-1]) == (("qsar", 0, len(body)), ("qsar", len(body), len(body)))
    assert availability("qsar") == "cache" and len(list(cache.iterdir())) == 1
    assert_holds(load_dataset("qsar"), lookalike("qsar"))
    assert uci.asked == [f"/{QSAR}"]
    assert capsys.readouterr() == ("", "")


def test_progress_without_a_length(uci):
    body, calls = qsar_archive(), []
    uci.serve(QSAR, without_length(body))
    load_dataset("qsar", progress=lambda *call: calls.append(call))
    assert calls[-1] == ("qsar", len(body), None)


def test_passing_faults_are_retried(uci):
    uci.serve(QSAR, 502, cut_short(qsar_archive()), qsar_archive())
    assert_holds(load_dataset("qsar"), lookalike("qsar"))


def test_the_older_address_is_tried_next(uci):
    uci.serve(OLD_QSAR, biodeg())
    assert_holds(load_dataset("qsar"), lookalike("qsar"))
    assert availability("qsar") == "cache"


FAULTS = {
    "answered HTTP 502": (502, 3),
    "answered HTTP 403": (403, 1),
    "answered HTTP 404": (404, 2),
    "did not answer": (hang, 3),
    "cut the download short": (cut_short(qsar_archive()), 3),
    "is damaged": (HTML, 1),
    "does not hold biodeg.csv": (zipped({"other.csv": "1"}), 1),
    "is another file": (zipped({"inner.rar": rarred("biodeg.csv", biodeg())[:-500]}), 1),
    "has 1054 rows and 41 attributes": (qsar_archive(lookalike("qsar")[1:]), 1),
    "has 1055 rows and 40 attributes": (qsar_archive(lookalike("qsar").iloc[:, 1:]), 1),
    "classes have": (qsar_archive(lookalike("qsar").assign(label="RB")), 1),
    "text where numbers belong": (qsar_archive(lookalike("qsar").assign(v3="high")), 1),
}


@pytest.mark.parametrize("reason", FAULTS)
def test_a_failed_download_caches_nothing_and_says_what_to_do(uci, cache, reason, request):
    answer, requests = FAULTS[reason]
    if answer is hang:
        request.getfixturevalue("impatient")
    uci.serve(QSAR, answer)
    with pytest.raises(UnavailableError, match=f"^qsar: .*{reason}") as caught:
        load_dataset("qsar")
    message = str(caught.value)
    assert all(part in message for part in (QSAR, "biodeg.csv", str(cache), "RSBENCH_DATA"))
    assert "\n" not in message
    assert list(cache.iterdir()) == [] and len(uci.asked) == requests


def slow(body):
    def answer(handler):
        time.sleep(0.15)
        handler.send(body, len(body))

    return answer


def test_one_silent_download_costs_the_next_nothing(uci, impatient):
    uci.default = hang
    with pytest.raises(UnavailableError, match="did not answer"):
        load_dataset("hill")
    uci.serve(QSAR, hang, 502, slow(qsar_archive()))
    assert_holds(load_dataset("qsar"), lookalike("qsar"))


def test_a_server_that_is_down_gets_one_whole_try_and_can_come_back(uci, impatient):
    uci.default = hang
    for name in ("hill", "scadi", "person"):
        with pytest.raises(UnavailableError, match="did not answer"):
            load_dataset(name)
    assert list(Counter(uci.asked).values()) == [3, 3, 1]
    uci.serve(QSAR, 502, slow(qsar_archive()))
    assert_holds(load_dataset("qsar"), lookalike("qsar"))
    assert not download._silences


def use_proxy(monkeypatch, port):
    monkeypatch.setenv("http_proxy", f"http://ann:secret@127.0.0.1:{port}")
    for variable in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(variable, raising=False)


@pytest.mark.parametrize("hangs", [False, True])
def test_a_dead_proxy_is_named_without_its_password(uci, impatient, monkeypatch, hangs):
    uci.serve(QSAR, qsar_archive())
    with socket.socket() as proxy:
        proxy.bind(("127.0.0.1", 0))
        if hangs:
            proxy.listen()
        port = proxy.getsockname()[1]
        use_proxy(monkeypatch, port)
        with pytest.raises(UnavailableError, match=f"^qsar: the proxy 127.0.0.1:{port} gave no") as caught:
            load_dataset("qsar")
    assert "secret" not in str(caught.value) and uci.asked == []


def test_a_refusal_names_the_proxy_that_it_came_through(uci, monkeypatch):
    with running_server() as proxy:
        proxy.default = 407
        use_proxy(monkeypatch, proxy.server_port)
        with pytest.raises(UnavailableError, match=f"proxy 127.0.0.1:{proxy.server_port}, answered HTTP 407"):
            load_dataset("qsar")


def test_a_refused_connection(uci, impatient, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("RSBENCH_UCI_URL", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        with pytest.raises(UnavailableError, match="did not answer"):
            load_dataset("qsar")


def test_an_interrupted_download_leaves_nothing(uci, cache):
    def interrupt(_name, done, _total):
        if done:
            raise KeyboardInterrupt

    uci.serve(QSAR, qsar_archive())
    with pytest.raises(KeyboardInterrupt):
        load_dataset("qsar", progress=interrupt)
    assert list(cache.iterdir()) == []


def test_a_cache_that_cannot_be_written(uci, cache):
    cache.touch()
    with pytest.raises(UnavailableError, match="set RSBENCH_CACHE to another folder"):
        load_dataset("qsar")


@pytest.mark.parametrize("place", ["cache", "RSBENCH_DATA"])
@pytest.mark.parametrize(("file", "content"), [("biodeg.csv", biodeg), (Path(QSAR).name, qsar_archive)])
def test_the_file_that_the_error_names_works_where_it_says(uci, cache, monkeypatch, place, file, content):
    folder = cache.with_name(place)
    folder.mkdir()
    (folder / file).write_bytes(content())
    if place == "RSBENCH_DATA":
        monkeypatch.setenv(place, str(folder))
    assert availability("qsar") == place
    assert_holds(load_dataset("qsar"), lookalike("qsar"))
    assert uci.asked == []


def matlab(variables):
    buffer = BytesIO()
    savemat(buffer, variables)
    return buffer.getvalue()


def test_person_comes_from_a_matlab_file(uci):
    table = lookalike("person")
    file = matlab({"X": table.iloc[:, :-1].to_numpy(float), "Y": table[["label"]].to_numpy(float)})
    uci.serve(CATALOGUE["person"].addresses[0], zipped({"PersonGaitDataSet.mat": file}))
    assert_holds(load_dataset("person"), table)


def test_drivface_comes_from_a_struct_in_a_nested_archive(uci):
    table = lookalike("drivface")
    faces = {"data": table.iloc[:, :-1].to_numpy(np.uint8), "nlab": table[["label"]].to_numpy(np.uint8)}
    inner = zipped({"DrivFace/DrivImages.zip": "", "DrivFace/DrivFace.mat": matlab({"drivFaceD": faces})})
    uci.serve(CATALOGUE["drivface"].addresses[0], zipped({"DrivFace.zip": inner}))
    assert_holds(load_dataset("drivface"), table)


@pytest.mark.parametrize(
    ("name", "file"),
    [
        ("cardiotocography", "cardiotocography/CTG.xls"),
        ("divorce", "divorce/divorce.csv"),
        ("divorce", "divorce/divorce.rar"),
        ("hill", "hill/Hill_Valley_without_noise_Training.data"),
        ("hill_noise", "hill/Hill_Valley_with_noise_Training.data"),
        ("qsar", "qsar/biodeg.csv"),
        ("scadi", "scadi/SCADI.csv"),
    ],
)
def test_ucis_own_file_gives_the_reference_copy(originals, uci, name, file):
    path = originals / "raw" / file
    uci.serve(CATALOGUE[name].addresses[0], zipped({path.name: path.read_bytes()}))
    dataset = load_dataset(name, codes="numeric")
    expected = pd.read_csv(originals / f"{name}.csv", dtype={"class": str})
    pd.testing.assert_frame_equal(dataset.X.join(dataset.y), expected, check_dtype=False, rtol=1e-14, atol=0)


def test_a_rar_of_any_name_is_unpacked_with_no_other_program(originals, uci, cache, monkeypatch):
    monkeypatch.setenv("PATH", str(cache))
    inner = zipped({"data/Some-Dataset.RAR": (originals / "raw/divorce/divorce.rar").read_bytes()})
    uci.serve(CATALOGUE["divorce"].addresses[0], zipped({"outer.zip": inner}))
    np.testing.assert_array_equal(
        load_dataset("divorce").X, pd.read_csv(originals / "divorce.csv").iloc[:, :-1]
    )


def test_scadi_comes_from_a_folder_in_a_rar_in_a_zip(uci):
    table = lookalike("scadi")
    rar = rarred("SCADI-Dataset\\SCADI.csv", table.to_csv(index=False).encode())
    members = {"__MACOSX/._SCADI-Dataset.rar": "", "SCADI-Dataset.rar": rar}
    uci.serve(CATALOGUE["scadi"].addresses[0], zipped(members))
    dataset = load_dataset("scadi")
    assert_holds(dataset, table)
    assert list(dataset.X.select_dtypes("number")) == ["v1"]


def test_without_archi_the_error_says_how_to_unpack(uci, monkeypatch):
    monkeypatch.setitem(sys.modules, "archi", None)
    uci.serve(CATALOGUE["divorce"].addresses[0], zipped({"divorce.rar": "Rar!"}))
    with pytest.raises(UnavailableError, match=r"needs the package archi.*the divorce\.csv inside it"):
        load_dataset("divorce")


PATIENTS = pd.DataFrame(
    {
        "Patient": [7, 7, 3, 3, 9, 9],
        "Dose": ["1.5", "?", "2.5", "0.5", "3.5", "1.25"],
        "Ward": list("xyxyyx"),
        "Outcome": ["None", "ill", "None", "ill", "ill", "None"],
        "Grade": [1, 2, 1, 2, 2, 2],
    }
)
ROLES = {"Patient": "ID", "Outcome": "Target", "Grade": "Target"}


def test_a_set_by_its_id(uci):
    uci.serve_import(900, PATIENTS, ROLES, creators=["A Lab"], year_of_dataset_creation=2001)
    for _ in range(2):
        dataset = load_dataset("uci:900")
        assert (dataset.name, list(dataset.X)) == ("uci:900", ["Dose", "Ward"])
        assert list(dataset.y) == list(PATIENTS["Outcome"])
        np.testing.assert_array_equal(dataset.X["Dose"], [1.5, np.nan, 2.5, 0.5, 3.5, 1.25])
        assert dataset.credit.startswith("A Lab (2001). A Set. UCI")
        assert any("Patient, Grade" in note for note in dataset.notes)
    assert len(uci.asked) == 2 and availability("uci:900") == "cache"


def test_another_target_does_not_make_the_first_an_attribute(uci):
    uci.serve_import(900, PATIENTS, ROLES)
    dataset = load_dataset("uci:900", target="Grade", groups="Patient", drop=["Ward"])
    assert (list(dataset.X), dataset.y.name, dataset.groups.nunique()) == (["Dose"], "Grade", 3)


def test_a_set_without_a_target_asks_for_one(uci):
    uci.serve_import(900, PATIENTS, {"Patient": "ID"})
    with pytest.raises(InputError, match="uci:900: UCI names no class column; set `target`"):
        load_dataset("uci:900")
    assert load_dataset("uci:900", target="Outcome").y.name == "Outcome"


def test_musks_molecule_names_stay_out_when_it_is_taken_by_id(uci):
    uci.serve_import(74, PATIENTS.rename(columns={"Ward": "molecule_name"}), ROLES)
    assert list(load_dataset("uci:74").X) == ["Dose"]


def test_the_second_request_goes_to_the_mirror_too(uci, offline):
    uci.serve_import(900, PATIENTS, ROLES, data_url=f"{offline.url}/static/public/900/data.csv")
    load_dataset("uci:900")
    assert uci.asked[-1] == "/static/public/900/data.csv" and uci.asked[-1] not in offline.asked


def test_a_saved_answer_of_uci_gives_glass(originals, uci):
    sample = originals / "raw" / "ucimlrepo_sample"
    facts = json.loads((sample / "glass_metadata.json").read_bytes())
    del facts["data_url"], facts["uci_id"]
    roles = pd.read_csv(sample / "glass_variables.csv", index_col="name")["role"]
    uci.serve_import(42, pd.read_csv(sample / "glass_original.csv"), roles, **facts)
    dataset, glass = load_dataset("uci:42"), load_dataset("glass")
    assert dataset.X.equals(glass.X) and list(dataset.y) == list(glass.y)
    assert dataset.credit == f"B. {glass.credit}"


API, CSV = "api/dataset?id=900", "static/public/900/data.csv"


@pytest.mark.parametrize(
    ("path", "answer", "reason"),
    [
        (API, HTML, "not a data set"),
        (API, b"[]", "not a data set"),
        (API, 502, "HTTP 502"),
        (API, hang, "did not answer"),
        (API, b'{"status": 404}', "no set with the id 900"),
        (API, b'{"status": 200, "data": {"data_url": null}}', "does not offer this set"),
        (CSV, HTML, "not a data set"),
        (CSV, b"", "not a data set"),
        (CSV, b"a,b\n1,2\n", "not a data set"),
        (CSV, 502, "HTTP 502"),
        (CSV, hang, "did not answer"),
        (CSV, cut_short(PATIENTS.to_csv(index=False).encode()), "cut the download short"),
    ],
)
def test_a_failed_import_caches_nothing(uci, cache, path, answer, reason, request):
    if answer is hang:
        request.getfixturevalue("impatient")
    uci.serve_import(900, PATIENTS, ROLES)
    uci.serve(path, answer)
    with pytest.raises(UnavailableError, match=f"^uci:900: .*{reason}"):
        load_dataset("uci:900")
    assert list(cache.iterdir()) == []


@pytest.mark.parametrize("kept", [slice(-2), slice(len(PATIENTS[:3].to_csv(index=False)))])
def test_an_import_that_just_stops_is_not_cached(uci, cache, kept):
    body = PATIENTS.to_csv(index=False).encode()
    uci.serve_import(900, PATIENTS, ROLES, num_instances=7)
    uci.serve(CSV, without_length(body[kept]))
    with pytest.raises(UnavailableError, match=r"^uci:900: the download was cut short at row [36] of 7"):
        load_dataset("uci:900")
    assert list(cache.iterdir()) == []
    uci.serve(CSV, without_length(body))
    assert len(load_dataset("uci:900").y) == 6


def test_a_whole_import_is_kept_whatever_uci_counts(uci):
    uci.serve_import(900, PATIENTS, ROLES, num_instances=60)
    assert len(load_dataset("uci:900").y) == 6
