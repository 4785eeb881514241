"""A file is read in memory that follows its content, or refused with its name and the limit."""

import gzip
import io
import json
import re
import struct
import subprocess
import sys
import zipfile

import pytest

from newsjury.errors import UserError
from newsjury.formats.files import memory
from tests.support.cli import COMMAND
from tests.support.files import facts_in, news_at, news_in, saved, workbook

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="memory is measured through /proc")

MB = 2**20
NEWS = "published_at,headline\n2024-03-04T10:00:00Z,Acme rises\n"
WIDE = 20_000
FOR_ITS_SIZE = r"limit of \d+ MB of memory for a file of its size"
CAPPED = """
import resource, sys
import newsjury_cli.inputs.files
from newsjury_cli.main import main
mapped = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (mapped + int(sys.argv.pop(1)),) * 2)
main()
"""


def capped(*arguments, spare_mb=1_000):
    """Runs a command with this much address space beyond what its imports take."""
    command = [sys.executable, "-c", CAPPED, str(spare_mb * MB), *map(str, arguments)]
    ran = subprocess.run(command, capture_output=True, text=True)
    assert ran.returncode in (0, 1) and "Traceback" not in ran.stderr, ran.stderr
    return ran


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


def xlsx(change):
    """A workbook of two cells, with `change` applied to the XML of each of its parts."""
    with zipfile.ZipFile(io.BytesIO(workbook(Data=[["headline"], ["Acme rises"]]))) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    parts.setdefault("xl/sharedStrings.xml", "<sst></sst>")
    return zipped({name: change(part) for name, part in parts.items()})


def with_rows(rows):
    return lambda xml: xml.replace("</sheetData>", f"{rows}</sheetData>")


def with_one_long_shared_string(xml):
    xml = re.sub("<sst.*</sst>", f"<sst><si><t>{'x' * 30_000}</t></si></sst>", xml, flags=re.S)
    return with_rows('<row><c t="s"><v>0</v></c></row>' * 100_000)(xml)


def ods(rows, columns, text):
    def row(words, rows=1, columns=1):
        value = f' office:value-type="string"><text:p>{words}</text:p>' if words else ">"
        return (
            f'<table:table-row table:number-rows-repeated="{rows}"><table:table-cell '
            f'table:number-columns-repeated="{columns}"{value}</table:table-cell></table:table-row>'
        )

    table = row("headline") + row("Acme rises") + row(text, rows, columns)
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": f'<a><table:table table:name="Data">{table}</table:table></a>',
            "opendocument.spreadsheet": "",
        }
    )


def xls_with_a_far_cell():
    """BIFF8 records in a compound file with one table of sectors, one directory and one stream."""

    def record(kind, body=b""):
        return struct.pack("<HH", kind, len(body)) + body

    def entry(name, kind, child, start, size):
        label = name.encode("utf-16-le").ljust(64, b"\0")
        fields = (2 * len(name) + 2, kind, 1, -1, -1, child, start, size)
        return label + struct.pack("<HBBiii36xiQ", *fields)

    begin, end = record(0x809, struct.pack("<HH12x", 0x600, 5)), record(0xA)
    book = begin + record(0x85, struct.pack("<IHBB", 37, 0, 1, 0) + b"A") + end
    cells = (record(0x203, struct.pack("<HHHd", *at, 0, 1)) for at in ((0, 0), (65_535, 255)))
    stream = (book + begin + b"".join(cells) + end).ljust(4_096, b"\0")
    header = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack(
        "<16x5H6x10i", 0x3E, 3, 0xFFFE, 9, 6, 0, 1, 1, 0, 4_096, -2, 0, -2, 0, 0
    )
    sectors = struct.pack("<10i", -3, -2, *range(3, 10), -2)
    names = entry("Root Entry", 5, 1, -2, 0) + entry("Workbook", 2, -1, 2, 4_096)
    padded = header.ljust(512, b"\xff") + sectors.ljust(512, b"\xff") + names.ljust(512, b"\0")
    return padded + stream


def short_rows(header, row):
    columns = "".join(f",SERIES{number}" for number in range(WIDE))
    return gzip.compress((f"{header}{columns}\n" + f"{row}\n" * WIDE).encode())


def disjoint_keys():
    story = {"headline": "Acme rises", "published_at": "2024-03-04T10:00:00Z"}
    return "\n".join(json.dumps(story | {f"key{number}": 1}) for number in range(WIDE))


READ = {
    "short rows under a wide header": (
        lambda: short_rows("published_at,headline", "01.02.2024 10:00,Acme rises"),
        WIDE,
    ),
    "records with disjoint keys": (disjoint_keys, WIDE),
    "huge declared dimensions": (lambda: xlsx(lambda x: x.replace("A1:A2", "A1:XFD1048576")), 1),
    "a last row at the end of the sheet": (
        lambda: xlsx(with_rows('<row r="1048576"><c r="A1048576"><v>7</v></c></row>')),
        2,
    ),
    "repeated empty rows": (lambda: ods(1_048_000, 1_024, ""), 1),
}
REFUSED = {
    "a far cell": lambda: xlsx(with_rows('<row r="1048576"><c r="AU1048576"><v>7</v></c></row>')),
    "a far cell in xls": xls_with_a_far_cell,
    "a shared string": lambda: xlsx(with_one_long_shared_string),
    "repeated rows": lambda: ods(1_000_000, 50, "x"),
    "empty lines": lambda: gzip.compress(NEWS.encode() + b"\n" * 16_000_000),
    "one line of separators": lambda: gzip.compress(b"," * 16_000_000),
    "empty lists": lambda: gzip.compress(b"[" + b"[]," * 5_000_000 + b"[]]"),
    "a long key over many others": lambda: json.dumps(
        [{"k" * 50_000: {f"{i}": {f"{j}": 1 for j in range(100)} for i in range(100)}}]
    ),
    "an XML namespace over many tags": lambda: (
        f'<a xmlns="{"n" * 100_000}">' + "".join(f"<t{i}/>" for i in range(20_000)) + "</a>"
    ),
}


@pytest.mark.parametrize("kind", READ)
def test_a_sparse_file_is_read(tmp_path, kind):
    content, stories = READ[kind]
    ran = capped("publish", "--dry-run", saved(tmp_path, "sparse", content()), spare_mb=400)
    assert (ran.returncode, len(ran.stdout.splitlines())) == (0, stories), ran.stderr


@pytest.mark.parametrize("kind", REFUSED)
def test_a_small_file_that_would_take_much_memory_is_refused(tmp_path, kind):
    ran = capped("load", "--dry-run", saved(tmp_path, "small", REFUSED[kind]()))
    assert re.search(f"error: .*small: .*{FOR_ITS_SIZE}", ran.stderr), ran.stderr


def test_short_rows_are_refused_where_every_column_is_a_series(tmp_path):
    with pytest.raises(UserError, match="limit of 5,000,000 cells are missing"):
        facts_in(tmp_path, "fred.csv.gz", short_rows("observation_date", "2024-03-04,1"))


def sparse_file(path, size):
    with path.open("wb") as file:
        file.write(NEWS.encode())
        file.truncate(size)
    return path


@pytest.mark.parametrize(
    "command", ["load --dry-run", "publish --dry-run", "replay", "analyze ACME --data", "read"]
)
def test_every_command_refuses_a_file_over_the_limit(tmp_path, command):
    path = sparse_file(tmp_path / "huge.csv", 3 * 2**30)
    ran = subprocess.run([*COMMAND, *command.split(), path], capture_output=True, text=True)
    assert ran.returncode == 1
    assert f"error: {path}: it holds more than the limit of 1 GB" in ran.stderr


def test_files_that_do_not_fit_under_a_cap_fail_alone_in_their_folder(tmp_path):
    sparse_file(tmp_path / "a_large.csv", 900 * MB)
    saved(tmp_path, "b_many_rows.csv", "headline\n" + "Acme rises\n" * 300_000)
    saved(tmp_path, "c_small.csv", NEWS)
    ran = capped("publish", "--dry-run", tmp_path, spare_mb=200)
    refused = re.findall(r"/(\w+)\.csv: .* limit of [\d,]+ MB on this process's memory", ran.stderr)
    assert refused == ["a_large", "b_many_rows"]
    assert (ran.returncode, len(ran.stdout.splitlines())) == (1, 1)


def test_an_endless_line_on_standard_input_is_refused(tmp_path):
    with sparse_file(tmp_path / "endless", 3 * 2**30).open("rb") as stdin:
        ran = subprocess.run([*COMMAND, "read"], stdin=stdin, capture_output=True, text=True)
    assert "error: standard input: a line is longer than the limit of 64 MB" in ran.stderr


def test_an_archive_inside_an_archive_is_not_unpacked(tmp_path):
    with pytest.raises(UserError, match="not text or a workbook"):
        news_in(tmp_path, "news.gz", gzip.compress(gzip.compress(NEWS.encode() * 1_000)))


@pytest.mark.parametrize(
    ("groups", "limit_file"),
    [("0::/pod/app", "pod/memory.max"), ("4:memory:/pod/app", "memory/pod/memory.limit_in_bytes")],
)
def test_the_limit_of_a_cgroup_above_the_process_is_a_cap(
    tmp_path, monkeypatch, groups, limit_file
):
    saved(tmp_path, "proc/self/cgroup", groups)
    saved(tmp_path, "sys/fs/cgroup/pod/app/memory.max", "max\n")
    saved(tmp_path, f"sys/fs/cgroup/{limit_file}", f"{80 * MB}\n")
    cap = memory._physical_cap(tmp_path)
    monkeypatch.setattr(memory, "_physical_cap", lambda: cap)
    with pytest.raises(UserError, match=r"news\.csv: .* limit of 80 MB on this process's memory"):
        news_at(saved(tmp_path, "news.csv", NEWS))
