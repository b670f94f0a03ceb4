"""One invented study in each format, laid out as the vendors do."""

from abstrackr_plus.importers.record import Record

STUDY = Record(
    source_id="31000001",
    title="Café au lait for night shifts: a trial",
    abstract="AIM: To stay awake. Errors fell (p < 0.05).",
    authors=["Müller, Anna", "van Dijk, Bo"],
    journal="Invented Medicine",
    year=2019,
    volume="12",
    issue="3",
    pages="45-52",
    doi="10.1000/inv.2019.1",
    pmid="31000001",
    keywords=["Coffee", "Shift Work"],
)

SAMPLES = {
    "RIS": """TY  - JOUR
ID  - 31000001
TI  - Café au lait for night shifts: a trial
AU  - Müller, Anna
AU  - van Dijk, Bo
T2  - Invented Medicine
PY  - 2019/03//
VL  - 12
IS  - 3
SP  - 45
EP  - 52
DO  - https://doi.org/10.1000/inv.2019.1
AN  - 31000001
DP  - NLM
AB  - AIM: To stay awake. Errors
fell (p < 0.05).
KW  - Coffee
Shift Work
ER  -
""",
    "MEDLINE": """PMID- 31000001
VI  - 12
IP  - 3
DP  - 2019 Mar
TI  - Café au lait for night shifts:
      a trial
PG  - 45-52
LID - S0001 [pii]
LID - 10.1000/inv.2019.1 [doi]
AB  - AIM: To stay awake.
      Errors fell (p < 0.05).
FAU - Müller, Anna
AU  - Müller A
FAU - van Dijk, Bo
AU  - van Dijk B
TA  - Inv Med
JT  - Invented Medicine
MH  - Coffee
OT  - Shift
      Work
""",
    "EndNote tagged text": """%0 Journal Article
%F 31000001
%A Müller, Anna
%A van Dijk, Bo
%T Café au lait for night shifts: a trial
%J Invented Medicine
%D 2019
%V 12
%N 3
%P 45-52
%R 10.1000/inv.2019.1
%M 31000001
%W NLM
%K Coffee
Shift Work
%X AIM: To stay awake. Errors fell (p < 0.05).
""",
    "Web of Science plain text": """FN Clarivate Analytics Web of Science
VR 1.0
PT J
AU Muller, A
   van Dijk, B
AF Müller, Anna
   van Dijk, Bo
TI Café au lait for night shifts: a
   trial
SO Invented Medicine
DE Coffee; Shift
   Work
AB AIM: To stay awake. Errors fell (p < 0.05).
PY 2019
VL 12
IS 3
BP 45
EP 52
DI 10.1000/inv.2019.1
PM 31000001
UT 31000001
ER

EF
""",
    "Web of Science tab-delimited": "PT\tAF\tTI\tSO\tDE\tID\tAB\tPY\tVL\tIS\tBP\tEP\tDI\tPM\tUT\n"
    "J\tMüller, Anna; van Dijk, Bo\tCafé au lait for night shifts: a trial\tInvented Medicine\tCoffee\t"
    "Shift Work\tAIM: To stay awake. Errors fell (p < 0.05).\t2019\t12\t3\t45\t52\t10.1000/inv.2019.1\t"
    "31000001\t31000001\t\n",
    "BibTeX": r"""@string{inv = "Invented"}
@ARTICLE{31000001,
author = {M{\"u}ller, Anna and Bo van Dijk and others},
Title = {{Café au lait for night shifts:
   a trial}},
journal = inv # " Medicine", year = 2019, volume = "12", number = {3}, pages = {45--52},
funding_text 1 = {One}, funding_text 1 = {Again},
doi = {10.1000/inv.2019.1}, pmid = {31000001}, keywords = {Coffee, Shift Work},
abstract = {AIM: To stay awake. Errors fell (p $<$ 0.05).},
}
""",
    "CSV": "ID,Title,Abstract,Authors,Journal,Year,Volume,Issue,Pages,DOI,PubMed ID,Keywords\n"
    "31000001,Café au lait for night shifts: a trial,AIM: To stay awake. Errors fell (p < 0.05).,"
    '"Müller, Anna and van Dijk, Bo",Invented Medicine,2019.0,12,3,45–52,doi:10.1000/inv.2019.1,31000001.0,'
    '"Coffee,Shift Work"\n',
    "Reference Manager XML": """<?xml version="1.0" encoding="UTF-8"?><xml><records>
<record><source-app name="Reference Manager 12.0"/><rec-number><style>31000001</style></rec-number>
<contributors><authors><author>M&amp;#252;ller,Anna</author><author> van Dijk,Bo</author></authors>
<secondary-authors><author>Editor,Ed</author></secondary-authors></contributors>
<titles><title><style>Café au lait </style><style>for night shifts: a trial</style></title></titles>
<periodical><abbr-1>Invented Medicine</abbr-1></periodical>
<pages>45-52</pages><volume>12</volume><number>3</number><dates><year>2019/3</year></dates>
<keywords><keyword>Coffee</keyword><keyword> Shift Work</keyword></keywords>
<abstract>AIM: To stay awake. Errors fell (p &amp;lt; 0.05).</abstract><custom1>UI - 31000001</custom1>
<electronic-resource-num>10.1000/inv.2019.1</electronic-resource-num></record>
</records></xml>
""",
    "PubMed XML": """<?xml version="1.0"?>
<!DOCTYPE PubmedArticleSet PUBLIC "-//NLM//DTD PubMedArticle//EN" "pubmed.dtd">
<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID Version="1">31000001</PMID><Article>
<Journal><JournalIssue><Volume>12</Volume><Issue>3</Issue><PubDate><MedlineDate>2019 Jan-Apr</MedlineDate>
</PubDate></JournalIssue><Title>Invented Medicine</Title></Journal>
<ArticleTitle><i>Café au lait</i> for night shifts: a trial</ArticleTitle>
<Pagination><MedlinePgn>45-52</MedlinePgn></Pagination>
<ELocationID EIdType="doi">10.1000/inv.2019.1</ELocationID>
<Abstract><AbstractText Label="AIM">To stay awake. Errors fell (<i>p</i> &lt; 0.05).</AbstractText></Abstract>
<AuthorList><Author><LastName>Müller</LastName><ForeName>Anna</ForeName></Author>
<Author><LastName>van Dijk</LastName><ForeName>Bo</ForeName></Author></AuthorList></Article>
<MeshHeadingList><MeshHeading><DescriptorName>Coffee</DescriptorName></MeshHeading></MeshHeadingList>
<KeywordList><Keyword>Shift Work</Keyword></KeywordList>
<CommentsCorrectionsList><CommentsCorrections><PMID>7</PMID></CommentsCorrections></CommentsCorrectionsList>
</MedlineCitation><PubmedData><ReferenceList><Reference><ArticleIdList>
<ArticleId IdType="doi">10.1000/cited</ArticleId></ArticleIdList></Reference></ReferenceList></PubmedData>
</PubmedArticle></PubmedArticleSet>
""",
}
