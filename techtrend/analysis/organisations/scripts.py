"""Names in Chinese, Japanese and Korean, whose words have no spaces between them."""

import re

from anyascii import anyascii

from techtrend.analysis.organisations.words import CHINESE_PLACES

HAN, KANA, HANGUL = "\u3400-\u9fff", "\u3040-\u30ff", "\uac00-\ud7af"
WRITTEN_FORMS = re.compile(
    r"(股份|私人)?(有限)?(责任|責任)?(两合|总|總)?公司|有限合伙|^南?[美日韓德法英港澳瑞荷蘭士典]{1,2}商|(株式|有限|合同)[会會]社"
    r"|コーポレ[ーイ]シ[ョヨ]ン|インコーポレ[ーイ]テ[ッツィ]?ド"
    r"|リミテ[ッツ]ド|カンパニー|エルエルシー|ゲーエムベーハー"
    r"|\b(インク|ビー[ .]?(ヴィ|ブイ)|エヌ[ .]?(ヴェ|ブイ)|エスアー?"
    r"|에스\.?에이?|에스아|아게|아베|비\.? ?브이|엔\.? ?브이)\.?$"
    r"|(アクチ[エェ]ン)?ゲゼルシ[ャヤ]フト.*|アクチ[エボ]+ラ[ーグ]+|인코퍼레이티드|코오?퍼레이션"
    r"|주식회사|유한회사|\([주株유]\)|코포레이션|인코포레이티드|리미티드|엘엘씨|컴퍼니|\b인크\b"
    r"|게엠베하|가부시키가이샤"
)
_OFFICES = re.compile(
    r"산학협력단|산학협력재단|학교법인|재단법인|(国立|公立)大学法人|学校法人|国立研究開発法人|董事会|理事会"
)
# The words that say what an organisation is or does. What they leave of a name is its brand.
GLOSSARY = dict(
    pair.split(":")
    for pair in """
    大学:University 大學:University 대학교:University 대학:University 学院:College 學院:College 学校:School
    科学院:Academy_of_Sciences 研究院:Research_Institute 研究所:Institute 연구원:Institute 연구소:Institute
    기술원:Institute_of_Technology 实验室:Laboratory 中心:Center 医院:Hospital 醫院:Hospital 병원:Hospital 機構:Agency
    基金会:Foundation 재단:Foundation 科学技术:Science_and_Technology 科技:Technology 技术:Technology 技術:Technology
    理工:Technology 工业:Industry 工業:Industry 集团:Group 集團:Group グループ:Group 控股:Holding 国际:International
    國際:International ホールディングス:Holding 信息:Information 网络:Network 软件:Software 电子:Electronics
    電子:Electronics 通信:Communication 移动:Mobile 智能:Intelligent 人工智能:Artificial_Intelligence 数据:Data
    数字:Digital 系统:Systems 服务:Services 工程:Engineering 医疗:Medical 汽车:Automobile 能源:Energy 电力:Power
    电气:Electric 半导体:Semiconductor 材料:Materials 设备:Equipment 机械:Machinery 机器人:Robotics 发展:Development
    创新:Innovation 互联网:Internet 安全:Security 生物:Bio 制药:Pharmaceutical 银行:Bank 师范:Normal 农业:Agricultural
    医科:Medical 邮电:Posts_and_Telecommunications 航空航天:Aeronautics_and_Astronautics 海洋:Ocean 石油:Petroleum
    矿业:Mining 财经:Finance_and_Economics 自动化:Automation 计算:Computing 先进:Advanced 职业:Vocational 国防:Defense
    华南:South_China 华东:East_China 华北:North_China 东南:Southeast 西南:Southwest 西北:Northwest 中南:Central_South
    科技大学:University_of_Science_and_Technology 理工大学:University_of_Technology ユニバーシティ:University
    ユニヴァーシティ:University ユニベルシテ:University カレッジ:College 유니버시티:University 칼리지:College
    インスティテュート:Institute 인스티튜트:Institute 호스피탈:Hospital ホスピタル:Hospital システムズ:Systems
    テクノロジーズ:Technology テクノロジー:Technology 테크놀로지스:Technology 테크놀로지:Technology
    ソリューションズ:Solutions
    ラボラトリーズ:Laboratory ラボラトリー:Laboratory ファウンデーション:Foundation インターナショナル:International
    인터내셔널:International 시스템즈:Systems 홀딩스:Holding ホールディング:Holding リサーチ:Research 리서치:Research
    东北:Northeast 香港:Hong_Kong 人民解放军:PLA 国网:State_Grid 国家电网:State_Grid 清华:Tsinghua 知识产权:IP
    """.split()  # noqa: SIM905
) | {place: latin.title() for place, latin in CHINESE_PLACES.items()}
# Institutions whose English names are not their Chinese or Korean ones word for word.
_ENGLISH_NAMES = {
    "北京大学": "Peking University",
    "中山大学": "Sun Yat-sen University",
    "北京航空航天大学": "Beihang University",
    "北京理工大学": "Beijing Institute of Technology",
    "北京工业大学": "Beijing University of Technology",
    "哈尔滨工业大学": "Harbin Institute of Technology",
    "西北工业大学": "Northwestern Polytechnical University",
    "上海交通大学": "Shanghai Jiao Tong University",
    "西安电子科技大学": "Xidian University",
    "杭州电子科技大学": "Hangzhou Dianzi University",
    "电子科技大学": "University of Electronic Science and Technology of China",
    "中国科学技术大学": "University of Science and Technology of China",
    "中国人民解放军国防科技大学": "National University of Defense Technology",
    "中国科学院": "Chinese Academy of Sciences",
    "东北大学": "Northeastern University China",
    "苏州大学": "Soochow University",
    "東京大学": "University of Tokyo",
    "서울대학교": "Seoul National University",
    "고려대학교": "Korea University",
    "연세대학교": "Yonsei University",
    "한국과학기술원": "Korea Advanced Institute of Science and Technology",
    "한국전자통신연구원": "Electronics and Telecommunications Research Institute",
}
_GLOSSED = re.compile(f"({'|'.join(sorted(GLOSSARY, key=len, reverse=True))})(?:[市省](?=..))?")
_CAMPUS = re.compile(r"(?<=..)(大学|大學|대학교).+")


def spaced(name: str) -> str:
    """Without legal forms, and with the glossary's words in English. A university's parts count as the university."""
    name = _CAMPUS.sub(r"\1", _OFFICES.sub(" ", WRITTEN_FORMS.sub(" ", name)).strip())
    name = re.sub(rf"(?<=[{HAN}{KANA}{HANGUL}])[\s・·]+(?=[{HAN}{KANA}{HANGUL}])", "", name)
    if name in _ENGLISH_NAMES:
        return _ENGLISH_NAMES[name]
    name = re.sub(rf"([A-Za-z]+)(?=[{HAN}{KANA}{HANGUL}])", r"\1 ", name)
    return _GLOSSED.sub(lambda found: f" {GLOSSARY[found[1]].replace('_', ' ')} ", name)


def in_latin_letters(name: str) -> str | None:
    """A Chinese name for those who cannot read it: the glossary's words in English and the rest in pinyin."""
    if (english := spaced(name)) in _ENGLISH_NAMES.values():
        return english
    if not re.search(f"[{HAN}]", name) or re.search(f"[{KANA}{HANGUL}]|[会會]社|法人|機構", name):
        return None
    words = re.findall(r"\w+", spaced(name))
    return " ".join(word if word.isascii() else anyascii(word).capitalize() for word in words) or None
