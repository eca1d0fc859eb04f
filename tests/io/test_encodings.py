"""Every text file is decoded alike: data, label files and studies."""

import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pymulan as pm
from tests.io.files import write

WESTERN = ["Größe", "été", "Bäume"]
CHINESE = ["平均温度和湿度", "体育新闻", "经济发展报告"]
RUSSIAN = ["средняя температура", "спортивные новости", "экономика страны"]

each_encoding = pytest.mark.parametrize(
    ("encoding", "names"),
    [
        *((encoding, WESTERN) for encoding in ("utf-8-sig", "cp1252", "utf-16-le", "utf-16-be")),
        ("gbk", CHINESE),
        ("cp1251", RUSSIAN),
    ],
)


def rows(count):
    return "".join(f"{n % 7}.5,{n % 2},{n // 2 % 2}\n" for n in range(count))


def csv(names, n_rows=12):
    return ",".join(names) + "\n" + rows(n_rows)


def arff(names):
    kinds = ("numeric", "{0,1}", "{0,1}")
    header = "".join(f"@attribute '{n}' {kind}\n" for n, kind in zip(names, kinds, strict=True))
    return f"@relation r\n{header}@data\n{rows(12)}"


def xml(names, declared=None):
    declaration = f'<?xml version="1.0" encoding="{declared}"?>\n' if declared else ""
    labels = "".join(f'<label name="{name}"/>\n' for name in names[1:])
    return f"{declaration}<labels>\n{labels}</labels>\n"


@each_encoding
@pytest.mark.parametrize(("name", "text"), [("x.csv", csv), ("x.arff", arff)])
def test_a_data_file(tmp_path, encoding, names, name, text):
    path = write(tmp_path, name, text(names).encode(encoding))
    data = pm.load(path, labels=2)
    assert data.column_names == names
    assert path.read_bytes().decode(data.encoding) == text(names)


@each_encoding
def test_a_label_file(tmp_path, encoding, names):
    write(tmp_path, "x.xml", xml(names).encode(encoding))
    assert pm.load(write(tmp_path, "x.arff", arff(names))).label_names == names[1:]


@each_encoding
def test_a_study_and_its_data(tmp_path, encoding, names):
    learner = " ".join(names)
    study = 'datasets = [{ path = "x.csv", labels = 2 }]\nfolds = 2\n'
    study += f'learners."{learner}" = "BinaryRelevance(DummyClassifier())"\n'
    write(tmp_path, "x.csv", csv(names).encode(encoding))
    results = pm.run_study(write(tmp_path, "study.toml", study.encode(encoding)), tmp_path / "out")
    assert list(results.mean("Hamming Loss").columns) == [learner]


@each_encoding
def test_many_rows_of_digits_do_not_drown_the_header(tmp_path, encoding, names):
    path = write(tmp_path, "x.csv.gz", gzip.compress(csv(names, 5000).encode(encoding)))
    assert pm.load(path, labels=2).column_names == names


@given(
    st.text(st.characters(categories=["Ll", "Lu", "Lo"]), min_size=1, max_size=8),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]),
)
def test_any_name_is_read_from_unicode(tmp_path_factory, word, encoding):
    names = [f"{word} {n}" for n in range(3)]
    path = write(tmp_path_factory.mktemp("unicode"), "x.arff", arff(names).encode(encoding))
    assert pm.load(path, labels=2).column_names == names


@pytest.mark.parametrize(
    ("declared", "encoding", "names"),
    [
        ("GBK", "gbk", ["高", "红", "蓝"]),
        ("windows-1251", "cp1251", ["я", "да", "юг"]),
        ("ISO-8859-9", "iso-8859-9", ["ağırlık", "kış", "güneş"]),
        ("ISO-8859-1", "cp1252", ["€", "œuf", "été"]),
    ],
)
def test_what_the_xml_declares_holds_for_the_data_file(tmp_path, declared, encoding, names):
    write(tmp_path, "x.xml", xml(names, declared).encode(encoding))
    assert pm.load(write(tmp_path, "x.arff", arff(names).encode(encoding))).column_names == names


@pytest.mark.parametrize("xml_encoding", ["utf-8", "iso-8859-1"])
def test_utf_8_is_read_although_the_xml_declares_latin_1(tmp_path, xml_encoding):
    write(tmp_path, "x.xml", xml(WESTERN, "ISO-8859-1").encode(xml_encoding))
    data = pm.load(write(tmp_path, "x.arff", arff(WESTERN)))
    assert (data.column_names, data.encoding) == (WESTERN, "utf-8")


def test_an_unknown_declared_encoding_is_named(tmp_path):
    write(tmp_path, "x.xml", xml(WESTERN, "klingon").encode("cp1252"))
    with pytest.raises(pm.DataError, match="unknown encoding 'klingon'"):
        pm.load(write(tmp_path, "x.arff", arff(WESTERN).encode("cp1252")))


def test_a_doubtful_guess_is_refused_until_the_encoding_is_named(tmp_path):
    names = ["λ", "p", "q"]
    path = write(tmp_path, "x.csv", csv(names).encode("cp1253"))
    with pytest.raises(pm.DataError, match=r"in doubt.*encoding="):
        pm.load(path, labels=2)
    data = pm.load(path, labels=2, encoding="cp1253")
    assert (data.column_names, data.encoding) == (names, "cp1253")


@pytest.mark.parametrize("text", [csv, arff])
@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1250", ["średnia temperatura", "wiadomości sportowe", "gospodarka światowa"]),
        ("cp1250", ["průměrná teplota", "sportovní zprávy", "hospodářství"]),
        ("cp1250", ["átlagos hőmérséklet", "időjárás", "gazdasági fejlődés"]),
        ("cp1254", ["ortalama sıcaklık", "spor haberleri", "ekonomik gelişme"]),
        ("cp1257", ["vidutinė temperatūra", "sporto žinios", "šalies ūkis"]),
        # Each of these would be other words in one of the code pages above.
        ("cp1252", ["amhàric", "Lituània", "Ucraïna"]),
        ("cp1252", ["volume m³", "jalapeño", "height"]),
        ("cp1252", ["¥ amount", "piñata", "age"]),
        ("cp1252", ["þyngd", "veður", "hæð"]),
    ],
)
def test_the_latin_code_pages_are_told_apart(tmp_path, encoding, names, text):
    data = pm.load(write(tmp_path, "x.txt", text(names).encode(encoding)), labels=2)
    assert (data.column_names, data.encoding) == (names, encoding)
