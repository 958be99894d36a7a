"""Published signatures in the shapes that papers, supplements, R and Python give them."""

import math

import numpy as np
import openpyxl
import pandas as pd
import pytest

from sigaudit.messages import InputError
from sigaudit.readers.gene_sets import GeneSet, as_gene_set

WEIGHTS = {"G0": 0.5, "HLA-A": -0.25, "G2": 1.5}
RATIOS = {gene: math.exp(weight) for gene, weight in WEIGHTS.items()}
BODY = "G0,0.5\nHLA-A,-0.25\nG2,1.5\n"


@pytest.fixture
def read(tmp_path):
    def read(text, name=None, file="s.txt"):
        (tmp_path / file).write_text(text, encoding="utf-8")
        return as_gene_set(tmp_path / file, name)

    return read


def has(found, expected=WEIGHTS):
    weights = dict(zip(found.genes, found.weights, strict=True))
    return weights == pytest.approx(expected, abs=1e-4)


def under(heading, convert=float):
    rows = (f"{gene}\t{convert(weight):.6f}\n" for gene, weight in WEIGHTS.items())
    return f"gene\t{heading}\n" + "".join(rows)


@pytest.mark.parametrize(
    "text",
    [
        "gene,coef\nG0,0.5\nHLA-A,-0.25\nG2,1.5\n",
        "G0 0.5\nHLA-A −0.25\nG2 1.5",
        "Table 2. The model\nGene symbol;Name;Coefficient;HR;P\nG0;a "
        "b;0,5;1,65;0,01\nHLA-A;c;–0,25;0,78;0,2\nG2;d;1,5;4,48;0,03\n",
        '"coef","exp(coef)","se(coef)"\n"G0",0.5,1.6,0.1\n"HLA-A",-0.25,0.7,0.1\n"G2",1.5,4.4,0.1\n',
        "Gene\tHR (95% CI)\nG0\t1.6487 (1.1–2.0)\nHLA-A\t0.7788 (0.5–0.9)\nG2\t4.4817 (2.0–9.1)\n",
        "Risk score = (0.5 × G0) + (−0.25 × expression of HLA-A) + 1.5*G2",
        "coefficient,gene\n0.5,G0\n-0.25,HLA-A\n1.5,G2\n",
        "0.5\tG0\n-0.25\tHLA-A\n1.5\tG2\n",
        '"","coef"\n"G0",0.5\n"`HLA-A`",-0.25\n"G2",1.5\n',
        '"","1"\n"G0",0.5\n"HLA-A",-0.25\n"G2",1.5\n"G3",0\n',
        '"","x"\n"G0",0.5\n"HLA-A",-0.25\n"G2",1.5\n',
        '"","gene","coef"\n"1","G0",0.5\n"2","HLA-A",-0.25\n"3","G2",1.5\n',
        '"gene" "coef"\n"4" "G0" 0.5\n"7" "HLA-A" -0.25\n"9" "G2" 1.5\n',
        '5 x 1 sparse Matrix of class "dgCMatrix"\n               s1\n(Intercept)  2.10\n'
        "G0           0.50\nG1           .   \nHLA-A       -0.25\nG2           1.50\n",
        "          1\nG1     .\nG0     0.50\nHLA-A -0.25\nG2     1.50\n",
        "Call:\ncoxph(formula = Surv(time, status) ~ G0 + `HLA-A` + G2, data = d)\n\n"
        "         coef exp(coef) se(coef)    z      p\nG0       0.50     1.649  0.1 5.0 0.001 **\n"
        "`HLA-A` -0.25     0.779  0.1 -2.5 0.3\nG2       1.50     4.482  0.1 15.0 <2e-16 ***\n\n"
        "Likelihood ratio test=12.1  on 3 df, p=0.002\nn= 40, number of events= 20\n",
        "id,coef,HR,HR.95L,HR.95H,pvalue\nG0,0.5,1.65,1.1,2,<0.001\n"
        "HLA-A,-0.25,0.78,0.5,0.9,0.01\nG2,1.5,4.48,2,9,0.02\n",
        "Gene\tβ (SE)\nG0*\t5.0×10⁻¹ (0.1)\nHLA\u2011A†\t− 2.5E−01** (0.1)\nG2\t1·5ᵃ\n*P < 0.05\n",
        "Gene,Coef\n" + BODY + "HR, hazard ratio; CI, confidence interval\n",
        "# From the supplement\n#gene,coef\nG0,0.5\n#G1,0.3\nHLA-A,-0.25\nG2,1.5\n",
        "gene,coef\n" + BODY + "Total,1.75\n",
        "G0,HLA-A,G2\n0.5,-0.25,1.5\n",
        "gene,G0,HLA-A,G2\nHR,1.6487,0.7788,4.4817\np,0.01,0.02,0.03\n",
        "Gene\tHR\t95% CI\t\n\t\tLower\tUpper\nG0\t1.6487\t1\t2\nHLA-A\t0.7788\t0.5\t1\n"
        "G2\t4.4817\t2\t9\n",
        "No.,Entrez,Gene name,Gene,Coef\n1,11,a b,G0,0.5\n2,12,c d,HLA-A,-0.25\n3,9,e f,G2,1.5\n",
        "gene,chromosome,direction,type,model,coef\nG0,1,up,Risk,A,0.5\n"
        "HLA-A,6,down,Protective,A,-0.25\nG2,1,up,Risk,A,1.5\n",
        "| Gene | Coefficient |\n|---|---|\n| G0 | 0.5 |\n| HLA-A | -0.25 |\n| G2 | 1.5 |\n",
    ],
)
def test_coefficients_as_papers_print_them(read, text):
    assert has(read(text))


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("s.txt", "Gene\nG0\nG1\n\nG0\n", (("G0", "G1"), None)),
        ("s.txt", "G0, G1 NKX2-1", (("G0", "G1", "NKX2-1"), None)),
        ("s.txt", "7157\n4609\n", (("7157", "4609"), None)),
        ("s.txt", "Table 1. Our genes\nGene symbol\nHR\nAC004.1\n", (("HR", "AC004.1"), None)),
        ("s.txt", '"","x"\n"1","G0"\n"2","G1"\n', (("G0", "G1"), None)),
        ("s.txt", "gene,description\nG0,a kinase\nHR,hairless\n", (("G0", "HR"), None)),
        ("s.txt", "gene,coef\n7157,0.5\n4609,0.2\n", (("7157", "4609"), (0.5, 0.2))),
        ("s.txt", "gene,coef\nHR,0.5\nMAX,1\n", (("HR", "MAX"), (0.5, 1))),
        ("s.gmt", "ONE\ta link\tG0\tG1\n", (("G0", "G1"), None)),
        ("s.gmt", "A_UP\t\tG0\nA_DN\t\tG1\n", (("G0", "G1"), (1, -1))),
        ("s.gmt", "A\t\tG0\nB\t\tG1\n", "gene_set="),
        ("s.gmt", "A\t\tG0\nA\t\tG1\n", "Keep only the one"),
        ("s.txt", "", "lists no genes"),
        ("s.txt", "G0,1.4\nG1,0.7\n", "have no heading"),
        ("s.txt", "G0,0.4\nG1,0.7\n", "have no heading"),
        ("s.txt", "G0,0.4,1.5\nG1,-0.7,0.5\n", "no headings"),
        ("s.txt", "G0\n0.4\nG1\n-0.7\n", "is no gene"),
        ("s.txt", "G0 up\nG1 down\n", "is no gene"),
        ("s.txt", "gene,direction\nG0,up\nG1,down\n", "no weights"),
        ("s.txt", "gene,p\nG0,0.01\nG1,0.7\n", "no weights under 'p'"),
        ("s.txt", "gene,estimate\nG0,0.4\nG1,1.7\n", "coefficients or ratios"),
        ("s.txt", "gene,coef\nG0,0.1\nG1,\nG2,0.3\n", "no gene with a usable weight"),
        ("s.txt", "gene,coef\nG0,0\nG1,.\n", "other than zero"),
        ("s.txt", "gene,coef\nG0,0,5\nG1,1,25\n", "does not fit"),
        ("s.txt", "coef,gene\n0,5,G0\n1,25,G1\n", "does not fit"),
        ("s.txt", "gene\tcoef\nG0\t0.5\nG1\t1,250\n", "no gene with a usable weight"),
        ("s.txt", "gene log HR CI\nG0 0.5 0.1 0.9\nG1 0.3 0.2 0.4\n", "spaces divide"),
        ("s.txt", "gene,coef,gene,coef\nG0,0.5,G2,0.1\nG1,0.2,G3,0.3\n", "side by side"),
        ("s.txt", "gene,weight,role\nG0,0.5,risk\nG1,0.2,protective\n", "its sign"),
    ],
)
def test_lists_and_what_is_ambiguous(read, name, text, expected):
    if isinstance(expected, str):
        with pytest.raises(InputError, match=expected):
            read(text, file=name)
    else:
        found = read(text, file=name)
        assert (found.genes, found.weights) == expected


HEADINGS = [
    (
        float,
        "B|β|beta|Coef|LASSO coefficient|coefficients|weight|estimate|Coefficient (β)|log(HR)|ln HR"
        "|logHR|loghr|log hazard ratio|log adjusted HR|s0|s1|lambda.min|lambda.1se|1|coef_"
        "|Parameter Estimate|Active.Coefficients|Regression coefficient*|β (95% CI)",
    ),
    (
        math.exp,
        "HR|aHR|adj. HR|adjusted HR|HR (95% CI)|multivariable HR|Hazard Ratio|hazard_ratio|HR_OS"
        "|exp(coef)|exp.coef.|Exp(B)|RR|odds ratio|Haz. Ratio|Hazard ratio (HR)|HR estimate|HRᵃ",
    ),
    (lambda weight: math.exp(-weight), "exp(-coef)|exp(−coef)|exp..coef.|1/HR"),
    (lambda weight: weight / math.log(2), "log2 HR|log2(HR)|log₂HR|log2hr"),
    (lambda weight: weight / math.log(10), "log10(HR)"),
]


@pytest.mark.parametrize(
    ("heading", "convert"),
    [(heading, convert) for convert, headings in HEADINGS for heading in headings.split("|")],
)
def test_a_heading_says_what_its_numbers_are(read, heading, convert):
    found = read(under(heading, convert))
    assert has(found)
    assert repr(heading) in found.read_as


NO_WEIGHTS = (
    "p|p_value|P.Value|adj.P.Val|FDR|se|se(coef)|coef_se|z|Wald|logFC|log2FoldChange|importance"
    "|score|rank|mean|HR.95L|HR.95H|HR lower|95% CI for Exp(B)|coef lower 95%|HR p-value"
    "|correlation coefficient|molecular weight|abs(coef)|HR (low vs high)|-log(HR)|HR (log2)"
    "|Coefficient (HR)"
)


@pytest.mark.parametrize("heading", NO_WEIGHTS.split("|"))
@pytest.mark.parametrize("convert", [float, math.exp])
def test_other_numbers_are_never_weights_even_if_chosen(read, heading, convert):
    for name in (None, heading):
        with pytest.raises(InputError, match="list the genes alone"):
            read(under(heading, convert), name)
    assert read(under(heading, convert), "gene") == GeneSet(genes=tuple(WEIGHTS))


@pytest.mark.parametrize("heading", ["value", "effect", "Model B", "risk score", "LUAD"])
def test_an_unknown_heading_is_asked_about(read, heading):
    with pytest.raises(InputError, match="does not say what its numbers are"):
        read(under(heading))
    with pytest.raises(InputError, match="coefficients or ratios"):
        read(under(heading, math.exp), heading)


@pytest.mark.parametrize("heading", ["HR (GSE1456)", "HR per SD"])
def test_unknown_words_in_a_heading_need_confirming(read, heading):
    with pytest.raises(InputError, match="confirm with gene_set="):
        read(under(heading, math.exp))
    assert has(read(under(heading, math.exp), heading))


@pytest.mark.parametrize(
    "cell", ["NA", "", "-", "n.s.", "<0.001", "Inf", "1.1-2.0", "0", "-1", "."]
)
@pytest.mark.parametrize("place", [0, 1, 2])
def test_a_row_without_a_usable_ratio_is_named_wherever_it_is(read, cell, place):
    rows = ["G0,0.45", "G1,1.5"]
    rows.insert(place, f"G5,{cell}")
    with pytest.raises(InputError, match="'G5'"):
        read("\n".join(["gene,hazard ratio", *rows]))


@pytest.mark.parametrize("cell", ["NA", ""])
def test_a_headless_table_keeps_its_first_row(read, cell):
    with pytest.raises(InputError, match="'G5'"):
        read(f"G5,{cell}\n{BODY}")


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (
            "gene,univariable HR,multivariable HR\nG0,2,1.6487\nG1,3,\n"
            "HLA-A,0.5,0.7788\nG2,5,4.4817",
            "Multivariable HR",
        ),
        (
            "Gene,Univariate,,Multivariate,\n,HR,P,HR,P\nG0,2,0.1,1.6487,0.1\n"
            "HLA-A,0.5,0.1,0.7788,0.1\nG2,5,0.1,4.4817,0.1\n",
            "Multivariate HR",
        ),
        ("gene,A,B\nG0,0.5,0.1\nHLA-A,-0.25,0.1\nG2,1.5,NA\nG3,NA,0.2\n", "A"),
        ("gene,coef,coef_new\nG0,0.1,0.5\nHLA-A,0.1,-0.25\nG2,0.1,1.5\n", "coef_new"),
        ("gene,coef,HR\nG0,0.5,1.65\nHLA-A,-0.25,1.28\nG2,1.5,4.48\n", "coef"),
        ("model,Coef,symbol\nA,0.9,G7\nB,0.5,G0\nB,-0.25,HLA-A\nB,1.5,G2\n", "B"),
        ("model,gene,coef\n1,G7,0.9\n2,G0,0.5\n2,HLA-A,-0.25\n2,G2,1.5\n", "2"),
        ("Cancer type,gene,coef\nLUAD,G0,0.5\n,HLA-A,-0.25\n,G2,1.5\nLUSC,G0,0.1\n", "LUAD"),
        ("gene,coef,arm\nG0,0.5,x1\nG7,0.1,x2\nHLA-A,-0.25,x1\nG2,1.5,x1\n", "x1"),
        (
            "cancer,endpoint,gene,coef\nA,OS,G0,0.5\nA,OS,HLA-A,-0.25\nA,OS,G2,1.5\nA,PFS,G7,1\n"
            "B,OS,G8,1\n",
            "A / OS",
        ),
        ("gene,HR\nG7,0.9\ngene,coef\n" + BODY, "table 2"),
        ("LUAD\ngene,coef\nG7,0.9\n\nLUSC\ngene,coef\n" + BODY, "LUSC"),
        ("gene,coef\nModel A,\nG7,0.9\nModel B,\n" + BODY, "Model B"),
        ("gene,coef\n# first\nG7,0.9\n# second\n" + BODY, "second"),
        ("OS score = 0.9*G7 + 0.1*G8\nDFS score = 0.5*G0 - 0.25*HLA-A + 1.5*G2", "DFS score"),
        ("A: 0.5*G0 - 0.25*HLA-A + 1.5*G2; B: -0.9*G7", "A"),
    ],
)
def test_several_models_are_asked_about_and_can_be_chosen(read, text, name):
    for wrong in (None, "another"):
        with pytest.raises(InputError, match="gene_set="):
            read(text, wrong)
    assert has(read(text, name))


def test_a_name_that_chooses_nothing_is_refused(read):
    with pytest.raises(InputError, match="Check gene_set="):
        read("gene,coef\n" + BODY, "B")


def test_a_gmt_set_or_pair_is_chosen_by_name(read):
    text = "A_UP\t\tG0\nA_DOWN\t\tG1\nB\t\tG2\n"
    assert read(text, "a", "s.gmt") == GeneSet(genes=("G0", "G1"), weights=(1, -1), signs_only=True)
    assert read(text, "A_UP", "s.gmt") == GeneSet(genes=("G0",))


@pytest.mark.parametrize(
    "text",
    [
        "G0 * (0.5) + HLA-A * (-0.25) + G2 * (1.5)",
        "riskScore=G0*0.5-HLA-A*0.25+G2*1.5",
        "0.5*G0-0.25*HLA-A+1.5*G2-3.2",
        "RS = 0.5 x Exp(G0) – 0.25 x Exp (HLA-A) + 1.5 x exp[G2].",
        "Exp(G0)*0.5 + Exp(HLA-A)*(-0.25) + Exp(G2)*1.5",
        "(0.5 × ExpG0) + (−0.25) × exprHLA-A + [1.5 × G2_exp]",
        "0.5·G0 expression − 0.25·expression level of HLA-A + 1.5·G2 mRNA level",
        "Our model\nRisk score =\n 2.1 + 0.5 * G0\n - 0.25 * `HLA-A` +\n 1.5 * G2\ncut-off = 1.2\n",
        "score = exp(0.5*G0 - 0.25*HLA-A + 1.5*G2)",
        "score = 5e-1*G0 - 2.5×10^-1*HLA-A + 0.5*(3*G2)",
        "score = 0,5 × G0 − 0,25 × HLA-A + 1,5 × G2",
        "score = G0* 0.5 + HLA-A* -0.25 + G2* 1.5",
    ],
)
def test_formulas(read, text):
    assert has(read(text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0.5*NKX2-1-0.2*MYC", {"NKX2-1": 0.5, "MYC": -0.2}),
        ("NKX2-1*0.5-MYC*0.2", {"NKX2-1": 0.5, "MYC": -0.2}),
        ("NKX2-1*(-0.5)+MYC*2", {"NKX2-1": -0.5, "MYC": 2}),
        ("0.5*TP53-2*MYC", {"TP53": 0.5, "MYC": -2}),
        ("0.5*TP53-2e-2*MYC", {"TP53": 0.5, "MYC": -0.02}),
        ("0.5*RP11-34P13.7-1.5*1007_s_at", {"RP11-34P13.7": 0.5, "1007_s_at": -1.5}),
        (
            "0.5*EXPH5 + 0.1*Exph5 - (0.2*A + 0.3*B)",
            {"EXPH5": 0.5, "Exph5": 0.1, "A": -0.2, "B": -0.3},
        ),
    ],
)
def test_hyphens_in_names_and_minus_signs(read, text, expected):
    assert has(read(text), expected)


@pytest.mark.parametrize(
    "text",
    [
        "0.5*log2(G0) + 0.2*log2(G1)",
        "0.5*log2(G0 + 1)",
        "exp(0.5*G0) + exp(0.2*G1)",
        "1/(1 + exp(-(0.5*G0 + 0.2*G1)))",
        "0.5*G0*G1 + 0.2*G2",
        "0.5*G0^2 + 0.2*G1",
        "0.5*(G0 - 3)/2",
        "0.5*HLA - A + 0.2*G1",
        "0.5*G0 + 0.2*G1\n0.3*G2 + 0.1*G3",
        "0.5*G0 + 0.2*G0",
        "0.5*G0 + (0.2*G1",
        "0.5*G0 + 0.2*G1 +",
        "0.5*G0 + 0.2*7157",
        "a = 0.5*G0, b = 0.2*G1",
        "score = 0.5 G0 + 0.2 G1",
        "score = G0 + G1 - G2",
        "1,250*G0 + 2,125*G1",
    ],
)
def test_what_is_not_one_plain_sum_is_refused(read, text):
    with pytest.raises(InputError):
        read(text)


def test_a_workbook_keeps_its_titles_and_its_sheets_apart(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["These are our models."])
    one, two = book.create_sheet("one"), book.create_sheet("two")
    for row in (["Table S2"], [], [None, "Gene", "aHR"], *([None, *r] for r in RATIOS.items())):
        one.append(row)
    for row in (["gene", "coef"], ["G7", 0.1], ["Another model"], ["G8", 0.2]):
        two.append(row)
    book.save(path := tmp_path / "s.xlsx")
    assert has(as_gene_set(path, "one"))
    assert has(as_gene_set(path, "two / Another model"), {"G8": 0.2})
    for name, message in ((None, "several sheets"), ("two", "several tables")):
        with pytest.raises(InputError, match=message):
            as_gene_set(path, name)


@pytest.mark.parametrize(
    "given",
    [
        WEIGHTS,
        {"(Intercept)": 2, **{gene: np.float32(weight) for gene, weight in WEIGHTS.items()}},
        pd.Series(WEIGHTS),
        pd.Series(WEIGHTS, dtype="float32"),
        pd.Series(WEIGHTS, dtype="Float64", name="coef"),
        pd.Series(WEIGHTS, dtype=object),
        pd.Series(RATIOS, name="exp(coef)"),
        pd.DataFrame({"coef": WEIGHTS, "exp(coef)": RATIOS, "p": 0.01}),
        pd.DataFrame({"HR": RATIOS.values(), "gene": RATIOS.keys()}).sort_values("HR"),
        pd.DataFrame(WEIGHTS.items()),
        pd.DataFrame([WEIGHTS]),
        pd.DataFrame([RATIOS], index=["HR"]),
    ],
)
def test_weights_in_memory(given):
    assert has(as_gene_set(given))


def test_whole_numbers_in_memory_are_weights_or_entrez_ids():
    assert has(as_gene_set(pd.Series({"G0": 1, "G1": -1})), {"G0": 1, "G1": -1})
    for given in (pd.Series([7157, 4609]), np.array([7157, 4609]), pd.Series(["7157", "4609"])):
        assert as_gene_set(given) == GeneSet(genes=("7157", "4609"))
    assert as_gene_set(pd.DataFrame({"gene": ["G0", "G1"]})) == GeneSet(genes=("G0", "G1"))


@pytest.mark.parametrize(
    "given",
    [
        pd.Series(RATIOS, name="p_value"),
        pd.Series(WEIGHTS, name="something"),
        pd.Series({"G0": 1, "G1": 2}, name="rank"),
        pd.Series({"G0": True, "G1": False}),
        pd.Series([0.5, -0.2]),
        pd.Series({"G0": np.nan, "G1": 0.2}),
        pd.DataFrame({"p": RATIOS}),
        pd.DataFrame(np.ones((3, 2)), columns=["G0", "G1"]),
        pd.DataFrame(),
        list(WEIGHTS.items()),
        [0.5, -0.2],
        {"gene": ["G0"], "coef": [0.5]},
        {},
        [],
        3,
    ],
)
def test_what_is_unclear_in_memory_is_refused(given):
    with pytest.raises(InputError):
        as_gene_set(given)


def test_how_it_was_read_is_told_but_neither_stored_nor_compared(read):
    found = read(under("adjusted HR", math.exp), file="x.csv")
    assert found.read_as == (
        "The column 'adjusted HR' of 'x.csv' holds hazard ratios, whose logarithms are the weights."
    )
    assert set(found.model_dump()) == {"genes", "weights", "signs_only"}
    assert {found} == {GeneSet(**found.model_dump())}


@pytest.mark.parametrize(
    "heading", ["|coef|", "HR (%)", "OR for survival", "logistic coefficient for survival"]
)
def test_a_heading_that_changes_what_a_weight_means_is_asked_about(tmp_path, heading):
    (tmp_path / "s.csv").write_text(f"gene,{heading}\nG0,0.5\nG1,1.3\n")
    with pytest.raises(InputError):
        as_gene_set(tmp_path / "s.csv")
