"""The one table of prose cues, in English and in Simplified and Traditional Chinese.

A formula in the prose stands as `$`. To add a language, add its words to these patterns.
"""

import re
from functools import lru_cache


def _table(**patterns: str) -> dict[str, re.Pattern[str]]:
    return {name: re.compile(pattern, re.IGNORECASE) for name, pattern in patterns.items()}


_END = r"(?: (?:parameters?|values?))?\s*[为為是]?\s*$"

ROLES = _table(
    positive=r"\bpositive\b(?![ -]*(?:semi|def))|正数|正數|正实数|正實數|正整[数數]|"
    r"(?:variances?|precisions?|rates?|scales?|shapes?|deviations?|freedom|"
    r"方差|變異數|标准差|標準差|精度)" + _END,
    unit=r"(?:probabilit(?:y|ies)|proportions?|chance|prevalence|概率|機率)" + _END,
    integer=r"integers?|whole numbers?|natural numbers?|\bnumber of\b|sample size|counts?\s*$|"
    r"整[数數]|次[数數]|[个個][数數]|自然[数數]",
    real=r"\breal\b|实数|實數",
    vector=r"vectors?\s*$|向量",
    row=r"\brow(?: vector)?\s*$|行向量",
    matrix=r"matri(?:x|ces)\s*$|projection\s*$|矩[阵陣]",
    definite=r"(?:covariance|precision|correlation|scale) (?:matri|structure)|definite|"
    r"[协協]方差矩[阵陣]|共變異數矩陣|正定",
    symmetric=r"(?<!not assumed )(?<!not necessarily )(?<!non-)(?<!not )\bsymmetric|[对對][称稱]",
    orthogonal=r"(?:orthogonal|orthonormal|rotation) matri|正交矩[阵陣]",
    projection=r"projection|idempotent|hat matrix|residual-forming|投影|[幂冪]等",
    diagonal=r"diagonal matri|[对對]角矩?[阵陣]",
    square=r"(?:square|invertible|non-?singular)(?: \$)? matri|方[阵陣]|可逆",
    random=r"random (?:variable|vector|matri|quantit)|estimator|[随隨][机機](?:变量|變數|變量|"
    r"向量)",
    constant=r"constants?\b|\bfixed\b|non-?random|deterministic|常[数數]",
    scalar=r"scalars?\b|[标純]量",
    function=r"(?:functions?|density|mapping|函[数數式])\s*$",
    sample_variance=r"sample variances?\s*$|[样樣]本(?:方差|變異數)",
    sample_covariance=r"sample covariance\s*$|[样樣]本(?:协方差|共變異數)",
)
"""What the words that describe a symbol say of it."""

COUNTED = re.compile(
    r"\s*(?:(?:independent|i\.?i\.?d\.?) )?(?:\w+ )?(?:trials|tosses|flips|observations|samples|"
    r"successes|failures|heads|tails|times|points|counts|draws|items)\b|\s*[次个個]",
    re.IGNORECASE,
)
"""Words after a symbol that make it a count."""

MOMENTS = _table(
    E=r"(?:has|have|with|and)(?: an?| finite| the)* (?:mean|expectation|"
    r"expected value)(?: vector)?\s*$"
    r"|(?:均值|期望值?)[为為是]\s*$",
    Var=r"(?:has|have|with|and)(?: an?| finite| the)* (?:variance|covariance(?: matrix)?)\s*$"
    r"|(?:方差|變異數)[为為是]\s*$",
    SD=r"(?:has|have|with|and)(?: an?| finite| the)* standard deviation\s*$|"
    r"[标標][准準]差[为為是]\s*$",
)
"""Words that make the next symbol a moment of the sentence's random variable."""

CONVENTIONS = _table(
    rate=r"\brates?\b|速率|率[参參][数數]",
    scale=r"(?<!inverse )\bscales?\b|尺度",
    sd=r"standard deviation|[标標][准準]差",
    variance=r"\bvariance\b|方差|變異數",
    precision=r"\bprecision\b|精度",
    failures=r"\bfailures\b|失[败敗]的?次[数數]",
    trials=r"(?:number of|count(?:s|ing)?(?: the)?|index of the) trials?|[试試][验驗]的?次[数數]",
)
"""Words that settle how a family is parametrised, by the convention's name."""

CUES = _table(
    wrong=r"\b(?:wrong(?:ly)?|incorrect(?:ly)?|mistaken?|erroneous(?:ly)?|fallacy|tempt\w+|untrue|"
    r"not (?:true|correct|valid|hold|the case|follow|write|conclude|claim)|is false|misconception|"
    r"typo|misprint|common error|naive(?:ly)?|invalid|contradiction|absurd|true or false|"
    r"which of (?:these|the following)|(?:students?|class|people|many) (?:\w+ )?(?:wrote|write|"
    r"think|claim)|"
    r"which (?:\w+ ){0,3}(?:is|are) (?:correct|true|right|valid)|multiple[ -]choice|"
    r"哪.{0,8}正[确確]|[选選][择擇][题題]|"
    r"errat(?:um|a)|slip|flaw\w*|bogus|oops|should (?:be|read|have been)|spot the|"
    r"disprove|n't (?:hold|true|write)|fails?(?! with)\b(?= in| for| when|[.,]))|[错錯][误誤的]|"
    r"不成立|不正[确確]|"
    r"[误誤](?:以[为為]|[认認][为為]|[写寫印])|勘[误誤]|判[断斷]|不[对對]",
    solving=r"\b(?:solv\w+|solutions?|set(?:ting)?|equat(?:e|ing)|requir\w+|such that|"
    r"satisf(?:y|ying)|subject to|constrain\w*|conditions?|hypothes[ie]s|roots?|must|want|"
    r"(?<!we )(?<!one )(?<!and )find|choose|chosen|match(?:ing)?|if and only if|iff|vanish\w*|"
    r"system)\b|"
    r"令|解得|求解|方程|[满滿]足|使得|[约約]束|[条條]件是|要求",
    supposing=r"\b(?:if|when(?:ever)?|suppos\w+|(?<!not )assum\w+|provided|unless|in (?:the|this|"
    r"that) "
    r"(?:special )?case|special case|case of|under(?! the (?:trace|sum|integral))|given that|"
    r"whether|then only|at the "
    r"(?:optimum|maximum|mode|minimum))\b|如果|若|假[设設定]|[当當].*[时時]|此[时時]|特例",
    defining=r"\b(?:let|defin\w+|denot\w+|put|set|writ(?:e|ing)|abbreviat\w+|where|with|call|"
    r"introduc\w+|substitut\w+|take|consider|now|example|instead|update|redefin\w+)\b|"
    r"[设設记記令]|定[义義]|其中",
    general=r"\b(?:for (?:all|any|every)|any|rule|arbitrary|whatever|always|identity|in general)\b|"
    r"任意|所有|一切|[恒恆]等",
    rough=r"\b(?:approximat\w+|roughly|about|asymptotic\w*|large|small|stirling|taylor|"
    r"central limit|simulat\w+|monte carlo|estimate[ds]?|order)\b|近似|大[约約]|模[拟擬]",
    loose=r"\b(?:up to (?:an? |the )?(?:\w+ )?(?:constant|term|factor|normali)|ignor\w+|drop\w*|"
    r"omit\w*|"
    r"neglect\w*|discard\w*|absorb\w*|apart from|generic constant)|忽略|略去|相差",
    independent=r"(?<!not )(?<!not necessarily )\b(?:independen\w+|i\.?i\.?d\b|uncorrelated|"
    r"random sample)|(?<!不)[独獨]立|不相[关關]",
    dependent=r"\b(?:dependent|correlated|not (?:necessarily )?independent)\b|不[独獨]立|"
    r"(?<!不)相[关關]",
    disjoint=r"\b(?:disjoint|exclusive|partition|exhaustive|cannot both|never both)\b|"
    r"不[可会會]?能?同[时時]|互斥|不相容|[划劃]分",
    density=r"\b(?:density|densities|pdf|pmf|mass functions?|distributions?)\b|密度",
    discrete=r"\bdiscrete uniform|[离離]散型?均[匀勻]",
    flat=r"\b(?:flat|uniform|constant|non-?informative) prior|prior is (?:flat|uniform|constant)|"
    r"均[匀勻]先[验驗]|[无無](?:信息|資訊)先[验驗]",
    defined=r"def|\\triangle|\\Delta",
    explained=r"^\W*(?:means|denotes|indicates|signifies|implies|if and only if|iff)\b|"
    r"^\W*(?:表示|意味)",
    caveat=r"\b(?:cent(?:re|er)e?d|standardi[sz]ed|normali[sz]ed|sums? to (?:one|unity|zero)|"
    r"binary|"
    r"indicators?|dummy|(?:zero|one) or (?:zero|one)|orthonormal|truncat\w+|throw away|reject\w*|"
    r"censor\w+|temper\w+|power prior|to the power|discount\w+|modulo|mod|floating|(?:double|"
    r"single|machine) precision|"
    r"underflow|overflow|dispersion|(?:re)?parametri[sz]\w+ (?:\w+ ){0,4}by|abuse of notation|"
    r"(?:mixture|mixing) (?:weights|proportions)|probability vector|convex combination|"
    r"still (?:denote|write|call)\w*|(?:never|not|cannot be) recorded|"
    r"element-?wise|component-?wise|convention)\b|中心化|[标標][准準]化|[归歸]一化后|截[断斷尾]|"
    r"[删刪]失|[设設]限|二值|示性|混合[权權]重|仍[用以记記]|[无無]法被?(?:[记記][录錄]|[观觀][测測])",
    drifting=r"\b(?:generic constant|from line to line|constants?\b[^.]{0,40}\b(?:may|can|might) "
    r"(?:change|vary|differ))|常[数數][^。]{0,20}(?:可以?|可能|[会會])(?:不同|改[变變]|[变變]化)",
    changed=r"\b(?:now (?:suppose|assume|let|take|consider|watch|we (?:use|take|have))|instead|"
    r"this time|another)\b|(?:^|\n)\W*\(?[b-h]\)|[现現]在|改[为為]|另",
    named=r"gamma|beta|zeta|bessel|normal|gaussian|euler|binomial|函[数數式]|常[数數]|[组組]合",
    fisher=r"fisher|[费費][希雪舍]",
    mle=r"maximum[ -]likelihood|\bmle?\b|[最极極]大(?:似然|概似)",
    map=r"a posteriori|\bmap\b|posterior mode|最大[后後][验驗]",
    nats=r"\bnats?\b|natural log|自然[对對][数數]",
    scaled=r"^\s*(?:\\?%|per ?cent|thousand|million|billion|[万萬亿億千])",
    bits=r"\bbits?\b|base[ -](?:2|two)|以\s*\$?2?\s*[为為]底|比特|位元",
    distributed=r"^\s*(?:\w+ ){0,2}(?:is|are|be|follows?|has|have|gets?)\b(?: (?:an?|the|"
    r"i\.?i\.?d\.?|"
    r"independent(?:ly)?|and|identically|distributed|as|drawn|from|according|to|each|"
    r"random|sample),?)*\s*$|^\s*(?:[独獨]立同分[布佈][于於]?|服[从從])\s*$",
    total=r"(?:adds? up to|sums? to|(?:sum|total)(?: of| is)?|[总總]和[为為是]?)\s*$",
    successes=r"^\s*(?:heads|successes|ones)\b|^\s*次(?:正面|成功)",
    tending=r"\bas\s*$|[当當]\s*$",
)
"""What a sentence says about the formulas in it."""

FAMILY_WORD = re.compile(
    r"\b([A-Za-z]{4,}) (?:distribution|density|variable|random|counts|law|observations|samples|"
    r"draws|trials)"
)
LAW_IN_WORDS = re.compile(
    r"\s*(?:is|are|be|follows?|has|have) (?:(?:an?|i\.?i\.?d\.?|independent),? )*(?P<family>\w+?)"
    r"(?:ly distributed| distribution| distributed| random variables?)?"
    r"(?: with (?P<first>(?:standard )?\w+)(?: parameter)?)?\s*$",
    re.IGNORECASE,
)
NEXT_PARAMETER = re.compile(r"\s*(?:,|and) ((?:standard )?\w+)(?: parameter)?\s*", re.IGNORECASE)
SENTENCE_END = re.compile(
    r"(?<!\bi\.e)(?<!\be\.g)(?<!i\.i\.d)(?<!\bs\.t)(?<!\beq)[.?!](?=\s|$)|[。？！]|"
    r"\n\n(?=\W*[A-Z0-9])"
)
PHRASE_START = re.compile(
    r"[,;:()，；：、（）]|\b(?:(?<!number )(?<!degrees )of|with|and|where|for|in|on|to|from|by|"
    r"is|be|"
    r"are|that|as|has|have|over|between|given|at|let|if|then)\b",
    re.IGNORECASE,
)
COPULA = re.compile(
    r"\s*(?:(?:is|be|are|denotes?|represents?|as|being)\b|an?\b|for the\b|, the\b|[为為是]|表示)",
    re.IGNORECASE,
)
LIST_GAP = re.compile(r"\s*(?:,|,?\s*and|或|和|[与與、，])\s*", re.IGNORECASE)
DIMENSIONAL = re.compile(r"-?\s*dimensional|-vector|[维維]")


@lru_cache(maxsize=256)
def said(cue: str, text: str) -> bool:
    return CUES[cue].search(text) is not None
