import io

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from kugiri.formats.unwrapping import unwrapped

PAGE = """<html><head><title>旅</title><style>p {color: red}</style></head><body><script>let a</script>
<h1>沖縄</h1><p>海が
   <b>青い</b>&amp;<ruby>空<rt>そら</rt></ruby><br>two
   words<!-- no --></p><p hidden>no</p><h2>那覇</h2><pre> a
  b</pre><table><tr><td>x<td>y</table>end"""
EAF = """<ANNOTATION_DOCUMENT><TIME_ORDER>
<TIME_SLOT TIME_SLOT_ID="a" TIME_VALUE="0"/><TIME_SLOT TIME_SLOT_ID="b" TIME_VALUE="1500"/>
<TIME_SLOT TIME_SLOT_ID="c" TIME_VALUE="3000"/></TIME_ORDER>
<TIER TIER_ID="top@A" PARTICIPANT="A"><ANNOTATION>
 <ALIGNABLE_ANNOTATION ANNOTATION_ID="1" TIME_SLOT_REF1="b" TIME_SLOT_REF2="c">
 <ANNOTATION_VALUE>{}</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION></TIER>
<TIER TIER_ID="top@B" PARTICIPANT="B"><ANNOTATION>
 <ALIGNABLE_ANNOTATION ANNOTATION_ID="2" TIME_SLOT_REF1="a" TIME_SLOT_REF2="b">
 <ANNOTATION_VALUE>{}</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION></TIER>
<TIER TIER_ID="tx@A" PARENT_REF="top@A"><ANNOTATION><REF_ANNOTATION ANNOTATION_ID="3" ANNOTATION_REF="1">
 <ANNOTATION_VALUE>the sea is blue</ANNOTATION_VALUE></REF_ANNOTATION></ANNOTATION></TIER>
<TIER TIER_ID="tx@B" PARENT_REF="top@B"><ANNOTATION>
 <ALIGNABLE_ANNOTATION ANNOTATION_ID="4" TIME_SLOT_REF1="a" TIME_SLOT_REF2="b">
 <ANNOTATION_VALUE>look</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION></TIER>
</ANNOTATION_DOCUMENT>"""


def pdf(*pages, font="/Subtype/Type1/BaseFont/Helvetica"):
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"]
    for page in pages:
        resources = f"/Resources<</Font<</F<</Type/Font{font}>>>>>>"
        objects.append(f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 500 500]{resources}/Contents {len(objects) + 2} 0 R>>")
        objects.append(f"<</Length {len(page)}>>stream\n{page}\nendstream")
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF"


def test_html(read):
    opened = read("a.html", PAGE)
    assert opened.texts == ["沖縄\n海が青い&空\ntwo words\n那覇\n a\n  b\nx\ny\nend"]
    assert opened.metadata == {"title": ["旅"]}
    assert read("a.html", PAGE, split="heading").metadata["heading2"] == ["", "那覇"]
    assert read("a.html", "<font>" * 3000 + "deep").texts == ["deep"]


def test_html_is_decoded_as_it_is_and_not_as_it_says(read):
    assert read("a.html", '<meta charset="shift_jis"><p>海が青い').texts == ["海が青い"]
    assert read("a.html", '<meta charset="utf-8"><p>海が青い'.encode("utf-16")).texts == ["海が青い"]


def test_xml_records(read):
    rows = '<r id="01"><sex>f</sex><body>海が青い\n空も</body></r><r id="02"><sex>m</sex><body>a &lt; b</body></r>'
    opened = read("a.xml", f'<?xml version="1.0" encoding="Shift_JIS"?><x><rs>{rows}</rs></x>'.encode("cp932"))
    assert opened.texts == ["海が青い\n空も", "a < b"]
    assert opened.metadata == {"id": ["01", "02"], "sex": ["f", "m"]}


def test_xml_prose(read):
    tei = (
        '<TEI xmlns="urn:t"><teiHeader>no</teiHeader><text><div><head>One</head>'
        "<p>A <hi>blue</hi>\n  sea.</p><p><s>海。</s><s>空。</s></p></div></text></TEI>"
    )
    opened = read("a.xml", tei, split="paragraph")
    assert (opened.texts, opened.metadata) == (["A blue sea.", "海。空。"], {"heading1": ["One", "One"]})
    assert read("a.xml", "<a><b>x</b><b>y</b></a>").texts == ["x\ny"]


def test_a_feed(read):
    item = "<item><title>News</title><link>l</link><description>&lt;p&gt;It rained.&lt;/p&gt;</description></item>"
    opened = read("a.xml", f"<rss><channel><title>Site</title>{item}</channel></rss>")
    assert (opened.texts, opened.metadata) == (["News\nIt rained."], {"title": ["News"], "link": ["l"]})


def test_bad_xml(refusal, save):
    assert "line 2" in refusal("a.xml", "<a>\n<b></a>")
    for depth in 300, 100_000:
        assert "256 levels" in refusal("a.xml", "<a>" * depth + "</a>" * depth)
    other = save("other.txt", "private").as_uri()
    assert "private" not in refusal("a.xml", f'<!DOCTYPE a [<!ENTITY e SYSTEM "{other}">]><a>&e;</a>')
    entities = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(10))
    refusal("a.xml", f'<!DOCTYPE a [<!ENTITY e0 "ha">{entities}]><a>&e10;</a>')


def test_elan(read):
    opened = read("a.eaf", EAF.format("海が青い", "見て"))
    assert opened.texts == ["見て", "海が青い"]
    assert opened.metadata["participant"] == ["B", "A"]
    assert opened.metadata["start"] == ["0.000", "1.500"]
    assert opened.metadata["tx"] == ["look", "the sea is blue"]
    assert read("a.eaf", EAF.format("rec.002", "rec.001")).texts == ["look", "the sea is blue"]


def test_word(read, refusal):
    document = docx.Document()
    document.add_heading("議題", 1)
    changed = document.add_paragraph("海は")._p
    changed.append(parse_xml(f"<w:del {nsdecls('w')}><w:r><w:delText>赤い</w:delText></w:r></w:del>"))
    changed.append(parse_xml(f"<w:ins {nsdecls('w')}><w:r><w:t>青い</w:t></w:r></w:ins>"))
    table = document.add_table(1, 2)
    table.cell(0, 0).merge(table.cell(0, 1)).text = "表"
    document.add_paragraph("a\tb")
    document.save(packed := io.BytesIO())
    assert read("a.docx", packed.getvalue()).texts == ["議題\n海は青い\n表\na\tb"]
    assert read("a.docx", packed.getvalue(), split="paragraph").metadata == {"heading1": ["議題"] * 3}
    assert "not in Word's" in refusal("a.docx", "plain")


def test_pdf(read, refusal):
    opened = read("a.pdf", pdf("BT /F 12 Tf 50 400 Td (Blue sea.) Tj ET", "", "BT /F 12 Tf 50 400 Td (Sky.) Tj ET"))
    assert opened.texts == ["Blue sea.\n\nSky."]
    assert "page 2." in opened.notes
    assert "holds no text" in refusal("a.pdf", pdf("0 0 100 100 re f"))
    assert "cannot be read as PDF" in refusal("a.pdf", "plain")


def test_vertical_columns_run_from_right_to_left(read):
    font = (
        "/Subtype/Type0/BaseFont/Ryumin-Light/Encoding/UniJIS-UCS2-V/DescendantFonts[<</Type/Font"
        "/Subtype/CIDFontType0/BaseFont/Ryumin-Light/CIDSystemInfo<</Registry(Adobe)/Ordering(Japan1)/Supplement 2>>>>]"
    )
    columns = ["わたくしといふ", "ひとつの青い", "照明です"]
    shown = " -20 0 Td ".join(f"<{column.encode('utf-16-be').hex()}> Tj" for column in columns)
    assert read("a.pdf", pdf(f"BT /F 12 Tf 400 400 Td {shown} ET", font=font)).texts == ["\n".join(columns)]


def test_wrapped_lines_are_rejoined_but_verse_is_not():
    lines = [
        "人類社会のすべての構成員の固有の尊厳とを承",
        "認することは自由と正義と平和の基礎であるの",
        "だ。",
        "第１条",
    ]
    assert unwrapped(lines) == ["".join(lines[:3]), "第１条"]
    english = ["All human beings are born free and equal in", "dignity and rights."]
    assert unwrapped(english) == [" ".join(english)]
    verse = ["それらも畢竟こゝろのひとつの風物です", "たゞたしかに記録されたこれらのけしきは"]
    assert unwrapped(verse) == verse


def test_subrip(read, refusal):
    cues = "1\n00:00:01,000 --> 00:00:02,500\n<i>海</i>が\n青い\n\n2\n00:00:03,000 --> 00:00:04,000\n{\\an8}1 < 2"
    assert read("a.srt", cues).texts == ["海が\n青い\n1 < 2"]
    assert read("a.srt", cues, split="paragraph").metadata["end"] == ["00:00:02.500", "00:00:04.000"]
    assert "line 1" in refusal("a.srt", "no subtitles")


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_webvtt(read, line_end):
    cues = "WEBVTT\n\nNOTE no\n\nid\n00:01.000 --> 00:02.000 align:start\n<v Ann>a &amp; <00:01.500><c.red>b</c>\n"
    opened = read("a.vtt", cues.replace("\n", line_end), split="line")
    assert (opened.texts, opened.metadata["speaker"]) == (["a & b"], ["Ann"])
