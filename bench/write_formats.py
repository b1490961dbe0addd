"""Usage: python write_formats.py CSV NAME PATH. Writes the CSV's rows in the format of NAME.

NAME is scores.jsonl, few-strings.xlsx or many-strings.xlsx. In a workbook the ids are shared
strings: ten of them, or a different one in each row.
"""

import sys
from zipfile import ZIP_DEFLATED, ZipFile

import polars as pl

FEW_STRINGS = 10
SCHEMAS = "http://schemas.openxmlformats.org"
MAIN = f'xmlns="{SCHEMAS}/spreadsheetml/2006/main"'
RELATIONS = f"{SCHEMAS}/officeDocument/2006/relationships"
MEDIA = "application/vnd.openxmlformats"


def relationships(targets: dict[str, str]) -> str:
    links = "".join(
        f'<Relationship Id="{kind}" Type="{RELATIONS}/{kind}" Target="{target}"/>'
        for kind, target in targets.items()
    )
    return f'<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{links}</Relationships>'


def content_types(kinds: dict[str, str]) -> str:
    parts = "".join(
        f'<Override PartName="/xl/{name}" '
        f'ContentType="{MEDIA}-officedocument.spreadsheetml.{kind}+xml"/>'
        for kind, name in kinds.items()
    )
    links = f'<Default Extension="rels" ContentType="{MEDIA}-package.relationships+xml"/>'
    return f'<Types xmlns="{SCHEMAS}/package/2006/content-types">{links}{parts}</Types>'


def sheet_rows(table: pl.DataFrame, strings: int) -> str:
    """The header's three names are the first shared strings."""
    header = "".join(f'<c r="{name}1" t="s"><v>{at}</v></c>' for at, name in enumerate("ABC"))
    body = "".join(
        f'<row r="{line}"><c r="A{line}" t="s"><v>{3 + row % strings}</v></c>'
        f'<c r="B{line}"><v>{label}</v></c><c r="C{line}"><v>{score}</v></c></row>'
        for line, (row, label, score) in enumerate(table.iter_rows(), start=2)
    )
    return f'<row r="1">{header}</row>{body}'


def write_workbook(table: pl.DataFrame, strings: int, path: str) -> None:
    texts = [*table.columns, *(f"customer {at:07}" for at in range(strings))]
    shared = "".join(f"<si><t>{text}</t></si>" for text in texts)
    rows = sheet_rows(table, strings)
    sheets = '<sheets><sheet name="Scores" sheetId="1" r:id="worksheet"/></sheets>'
    targets = {"worksheet": "worksheets/sheet1.xml", "sharedStrings": "sharedStrings.xml"}
    parts = {
        "[Content_Types].xml": content_types({"sheet.main": "workbook.xml", **targets}),
        "_rels/.rels": relationships({"officeDocument": "xl/workbook.xml"}),
        "xl/workbook.xml": f'<workbook {MAIN} xmlns:r="{RELATIONS}">{sheets}</workbook>',
        "xl/_rels/workbook.xml.rels": relationships(targets),
        "xl/worksheets/sheet1.xml": f"<worksheet {MAIN}><sheetData>{rows}</sheetData></worksheet>",
        "xl/sharedStrings.xml": f"<sst {MAIN}>{shared}</sst>",
    }
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for part, xml in parts.items():
            archive.writestr(part, xml)


def main() -> None:
    csv, name, path = sys.argv[1:]
    table = pl.read_csv(csv)
    if name == "scores.jsonl":
        table.write_ndjson(path)
    else:
        write_workbook(table, FEW_STRINGS if name == "few-strings.xlsx" else table.height, path)


if __name__ == "__main__":
    main()
