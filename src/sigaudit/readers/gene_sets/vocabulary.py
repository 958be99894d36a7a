"""The words that head the columns of published signatures. This file is data only.

Letter case, spaces and punctuation do not count: "p value" also stands for P.Value and pvalue.
Where phrases overlap, the longest wins.
"""

from enum import Enum, auto


class Word(Enum):
    COEFFICIENT = auto()
    ESTIMATE = auto()  # a coefficient, unless the author exponentiated it
    HAZARD_RATIO = auto()
    RISK_RATIO = auto()
    ODDS_RATIO = auto()
    LOG = auto()
    LOG2 = auto()
    LOG10 = auto()
    EXP = auto()
    MINUS = auto()
    RECIPROCAL = auto()
    QUALIFIER = auto()  # leaves the meaning of a weight as it is
    INTERVAL = auto()
    STATISTIC = auto()  # a number that is never a weight
    SYMBOL = auto()
    GENE = auto()
    IDENTIFIER = auto()
    MODEL = auto()
    DIRECTION = auto()
    ANNOTATION = auto()
    UNKNOWN = auto()


PHRASES: dict[Word, str] = {
    Word.COEFFICIENT: """coefficient, coefficients, coef, coefs, coeff, coeffs, coefi, beta, betas,
        β, βi, ß, beta hat, weight, weights, weighting, parameter estimate, params,
        lambda min, lambda 1se""",
    Word.ESTIMATE: "estimate, estimates, est, point estimate, beta value, β value",
    Word.HAZARD_RATIO: """hr, hrs, ahr, shr, hazard ratio, hazard ratios, hazards ratio, haz ratio,
        relative hazard""",
    Word.RISK_RATIO: "rr, arr, risk ratio, risk ratios, relative risk",
    Word.ODDS_RATIO: "or, aor, odds ratio, odds ratios",
    Word.LOG: "log, ln, log e, natural log, logarithm",
    Word.LOG2: "log2",
    Word.LOG10: "log10, lg",
    Word.EXP: "exp, exponentiated",
    Word.MINUS: "minus, negative, neg",
    Word.RECIPROCAL: "reciprocal, inverse",
    Word.QUALIFIER: """regression, cox, ph, logistic, penalized, penalised, shrunken, estimated,
        fitted, final, active, act, risk, risk score, prognostic, survival, value, values,
        unstandardized, unstandardised, with, and, of, for, in, from, the, per unit""",
    Word.INTERVAL: "ci, 95 ci, ci 95, 95 cl, confidence interval, 95 confidence interval",
    Word.STATISTIC: """p, p value, p values, p val, pr, sig, significance, p adj, adj p, q, q value,
        q val, fdr, bonferroni, se, s e m, std, std err, stderr, std error, error, sd, deviation,
        variance, variation, z, z score, z value, t, wald, chi, chisq, chi2, df, statistic, stat,
        test, log rank, lower, upper, low, high, lo, hi, lcl, ucl, lci, uci, ll, ul, 95 l, 95 h,
        95 u, l 95, h 95, u 95, limit, limits, bound, fc, log fc, log2 fc, lfc, fold, fold change,
        log2 fold change, importance, vimp, gini, score, scores, rank, ranking, mean, median,
        average, ave expr, base mean, frequency, freq, count, n, auc, c index, concordance,
        correlation, corr, cor, rho, pearson, spearman, cutoff, threshold, vif, molecular weight,
        abs, absolute""",
    Word.SYMBOL: "symbol, symbols, hgnc, hugo",
    Word.GENE: """gene, genes, mrna, mrnas, lncrna, lncrnas, mirna, mirnas, protein, marker,
        markers, biomarker, biomarkers, official""",
    Word.IDENTIFIER: """id, ids, name, names, probe, probes, probe set, feature, features, variable,
        variables, covariate, covariates, predictor, predictors, term, terms, parameter, ensembl,
        entrez, row names, list""",
    Word.MODEL: """model, models, signature, signatures, classifier, panel, set, gene set, cancer,
        tumor, tumour, disease, subtype, histology, tissue, endpoint, outcome, os, overall survival,
        dfs, pfs, rfs, dss, pfi, cohort, dataset, study, author, paper, training, train, validation,
        analysis, method, algorithm, univariable, univariate, uni, multivariable, multivariate,
        multi, adjusted, adj, unadjusted, crude, lasso, ridge, elastic net, glmnet, stepwise""",
    Word.DIRECTION: "direction, sign",
    Word.ANNOTATION: """description, full name, title, chromosome, chrom, chr, location, locus,
        cytoband, band, position, start, end, strand, biotype, gene type, function, pathway,
        process, family, role, regulation, annotation, alias, aliases, synonyms, accession, refseq,
        note, notes, comment, comments""",
    # These weights want standardised genes, so the user must confirm them.
    Word.UNKNOWN: "per sd, per 1 sd, per standard deviation",
}

# Two words with different jobs, written as one.
RUN_TOGETHER = {
    "loghr": "log hr",
    "lnhr": "ln hr",
    "logor": "log or",
    "lnor": "ln or",
    "logrr": "log rr",
    "expb": "exp b",
    "expbeta": "exp beta",
    "expcoef": "exp coef",
    "adjhr": "adj hr",
    "hradj": "hr adj",
    "unicox": "uni cox",
    "multicox": "multi cox",
    "genesymbol": "gene symbol",
    "genesymbols": "gene symbols",
    "genename": "gene name",
    "genenames": "gene names",
    "geneid": "gene id",
    "geneids": "gene ids",
    "genelist": "gene list",
    "probeid": "probe id",
    "entrezid": "entrez id",
}

# What R and pandas write over a column that has no name.
PLACEHOLDER = r"|x|0|[VX]\d|Unnamed: \d+"
# What glmnet writes over its coefficients.
GLMNET_COLUMN = r"1|s\d+|s ?= ?[\d.e-]+"

# Cells that say which way a gene acts. A column of them divides genes, and not models.
PROTECTIVE = frozenset({"protective", "protect", "protection", "favorable", "favourable", "good"})
DOWNWARD = frozenset({"down", "downregulated", "negative", "-", "-1"})
DIRECTIONS = (
    PROTECTIVE
    | DOWNWARD
    | {"risk", "risky", "harmful", "hazardous", "adverse", "unfavorable", "unfavourable", "poor"}
    | {"bad", "up", "upregulated", "positive", "high", "low"}
)
