"""What a column's name says about its role, in English and Chinese."""

import re

_CLASS = re.compile(
    r"class(es)?|(class[ _]?)?labels?|target|decision|gnd|类别|类标|类标签|标签|分类|决策|决策属性",
    re.IGNORECASE,
)
_LIKELY_CLASS = re.compile(r"diagnosis|outcome|species|y|诊断|诊断结果", re.IGNORECASE)
_CLASS_WORDS = {
    *("class", "classes", "classification", "label", "labels", "target", "decision", "diagnosis", "outcome"),
    *("species", "result", "category", "type", "risk", "response", "variety", "quality"),
}
_CHINESE_CLASS_WORD = re.compile("类别|类型|分类|标签|决策|诊断|结果|等级")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_REMARKS = re.compile(r"remarks?|comments?|notes|备注", re.IGNORECASE)
_SEX = re.compile(r"sex|gender|性别", re.IGNORECASE)
_NUMBERED = re.compile(r"[A-Za-z_ .]*[0-9]+")

_PERSON = (
    r"patient|subject|subj|participant|person|user|customer|client|student|employee|volunteer|respondent"
    r"|individual|donor|animal|mouse|speaker|writer|signer|proband"
    r"|说话人|患者|病人|病例|受试者|被试|参与者|志愿者|学生|用户|客户|员工"
)
_PERSON_ID = re.compile(
    rf"({_PERSON})[\W_]?(id|no|nr|nbr|num|number|code|#|编号|编码|序号|号)\.?|mrn|pid|usubjid"
    r"|medical[\W_]?record[\W_]?(no|number)|学号|工号|住院号|门诊号|病[历案]号|身份证号?",
    re.IGNORECASE,
)
_PERSON_OR_NAME = re.compile(
    rf"{_PERSON}|(({_PERSON}|full|first|last|sur)[\W_]?)?(name|姓名|名字|名称)", re.IGNORECASE
)
_ID = re.compile(
    r"(?i:(.*[\W_])?(id|uid|uuid|identifier)([\W_].*)?|sampleid"
    r"|(case|record|sample|serial|specimen|accession)[ _]?(no|nr|num|number|code( number)?)\.?)"
    r"|.*[a-z\u4e00-\u9fff](ID|Id)|.*(编号|序号|学号|工号|账号|卡号|证号|住院号|病历号|病案号|样本号|流水号)"
)
_COUNTER = re.compile(r"(?i:(row)?[ _]?(no|nr|num|number|code( number)?)\.?|#|row|index|unnamed: 0)")
_REPLICATE = re.compile(
    r"((tech|technical)[\W_]?)?(rep|replica|replicate|repetition)[\W_]?(id|no|nr|num|number)?|重复(序号|编号)",
    re.IGNORECASE,
)
_CHINESE_MOMENT_WORD = re.compile("时间戳|日期")
_QUANTITY_WORDS = {
    *(
        "age",
        "amount",
        "area",
        "balance",
        "cost",
        "count",
        "distance",
        "dose",
        "duration",
        "height",
        "income",
    ),
    *("length", "mass", "mileage", "population", "price", "revenue", "salary", "sales", "score", "size"),
    *("total", "volume", "wage", "weight", "width"),
}
_CHINESE_QUANTITY_WORD = re.compile(
    "年龄|金额|面积|余额|成本|费用|数量|计数|距离|收入|人口|价格|工资|重量|体重"
)


def names_class(name: str) -> bool:
    return bool(_CLASS.fullmatch(name))


def likely_names_class(name: str) -> bool:
    """Such a name may also be an ordinary attribute's."""
    return bool(_LIKELY_CLASS.fullmatch(name))


def hints_at_class(name: str) -> bool:
    """Whether a name has a word such as `class` or `result` in it, or is the decision `d` of the papers."""
    return name.lower() in ("d", "y") or _has_word(name, _CLASS_WORDS, _CHINESE_CLASS_WORD)


def names_remarks(name: str) -> bool:
    return bool(_REMARKS.fullmatch(name))


def names_sex(name: str) -> bool:
    return bool(_SEX.fullmatch(name))


def is_numbered(name: str) -> bool:
    """Whether a name such as `c7` or `V12` tells nothing but the column's place."""
    return bool(_NUMBERED.fullmatch(name))


def names_person_id(name: str) -> bool:
    return bool(_PERSON_ID.fullmatch(name))


def names_person(name: str) -> bool:
    """Whether a column says whom each row is about, as `patient_id`, `subject` and `name` do."""
    return names_person_id(name) or bool(_PERSON_OR_NAME.fullmatch(name))


def names_id(name: str) -> bool:
    return bool(_ID.fullmatch(name))


def names_counter(name: str) -> bool:
    """Names such as `no` and `index`, which counts and measurements have too."""
    return bool(_COUNTER.fullmatch(name))


def names_replicate(name: str) -> bool:
    return bool(_REPLICATE.fullmatch(name))


def names_moment(name: str) -> bool:
    return _has_word(name, {"timestamp", "stamp", "datetime", "date"}, _CHINESE_MOMENT_WORD)


def names_time(name: str) -> bool:
    """A moment or a duration: the name does not tell which."""
    return _has_word(name, {"time"}, re.compile("时间"))


def names_quantity(name: str) -> bool:
    return _has_word(name, _QUANTITY_WORDS, _CHINESE_QUANTITY_WORD)


def _has_word(name: str, english: set[str], chinese: re.Pattern[str]) -> bool:
    return any(word.lower() in english for word in _WORD.findall(name)) or bool(chinese.search(name))
