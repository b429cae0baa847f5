"""The words of organisations' names, by what they say. The lists are model-compiled, in lower case without accents."""

import gzip
import json
from functools import cache
from importlib.resources import files

from cleanco.termdata import terms_by_type

from techtrend.analysis.phrases.vocabulary import word_set
from techtrend.core.legal_forms import LEGAL_FORMS

# Patent offices and citation indexes shorten these words; other exports spell them out.
SHORT_FORMS = {
    word: short
    for short, *words in map(
        str.split,
        """
        tech technology technologies technical technol technological tec technologie technische technischen
        ind industry industries industrial industrie; int international intl internat internationale
        mfg manufacturing; res research; nat national natl; comp computer computers comput; sys system systems syst
        univ university universitat universitaet universite universiteit universidad universidade universita
        univ universitet universiteti uniwersytet univerzita universitesi universitatea universiti universitas uni
        inst institute institut instituto istituto instituut institutes; lab laboratory laboratories labs laboratoire
        dev development; prec precision; holding holdings; solution solutions; service services serv
        communication communications comm commun; telecom telecommunication telecommunications telecomm
        eng engineering engn; sci science sciences scientific; information inf; transp transportation transport
        found foundation fdn; acad academy academic academia; coop cooperation cooperative; ct center centre ctr
        ass association associates assoc; man management; invest investment investments; entpr enterprise enterprises
        prod product products production; mat material materials; equip equipment; mach machine machines machinery
        elec electric electrical; electronics electronic; chem chemical chemicals; pharma pharmaceutical pharmaceuticals
        mech mechanical mechanics; agric agricultural agriculture agr; polytech polytechnic polytechnical polytechnique
        college coll; hospital hosp; medical med; dept department dep; sec secretary; gov government govt
        aviation aviat; general gen; automation automat; petroleum petrol
        deutschland deut; california calif; network networks; motor motors; innovation innovations; patent patents
        property properties; america americas; device devices; instr instrument instruments; constr construction
        """.replace(";", "\n")
        .strip()
        .splitlines(),
    )
    for word in words
}
JOINING_WORDS = word_set(
    "the a and of at for de du des di der und zur et la le les aux del della degli fur fuer zu voor"
)

# Forms that are no one's name or initials, and so mark a company wherever they stand.
_PLAIN_FORMS = word_set("""
    kgaa pllc lllp bvba sprl sasu eurl vzw ug veb compagnie korporatsija predpriyatie predprijatie
    aoot fgup gup fze fzco fzc sdn bhd ooo oao zao pao jsc pjsc ojsc cjsc coltd gesellschaft
    aktiebolag telefonaktiebolaget kabushikikaisha kabushikigaisha gaisha yugen godo sirketi anonim societe societa
    ооо оао зао пао ао инк ллк лтд гмбх корпорэйшн ко аг корпорейшн компани лимитед
""")
FORMS_ANYWHERE = _PLAIN_FORMS | {form for form in LEGAL_FORMS if len(form) > 3} | word_set("inc ltd llc llp plc mbh")
FORMS_AT_END = (
    FORMS_ANYWHERE
    | LEGAL_FORMS
    | {"na"}
    | {form for forms in terms_by_type.values() for term in forms if (form := term.replace(".", "")).isalpha()}
) - {"uk", "nl"}

UNIVERSITY_WORDS = word_set("""
    univ college polytech politecnico politecnica hochschule fachhochschule school sch ecole eth epfl kaist postech
    caltech mit ucla regents trustees университет юниверсити
""")
# What is added to a university's name by the body that holds its patents.
UNIVERSITY_OFFICES = word_set("""
    regents board trustees governors supervisors president fellows chancellor masters scholars curators rector visitors
    found res business ind acad coop iucf iacf rd rdb alumni sys transfer licensing office innovation entpr ventures
""")
GOVERNMENT_WORDS = word_set("""
    ministry minist gov sec agency council commissariat commission administration authority bureau army navy naval
    nasa cnrs inserm inria csic csiro cea tno fraunhofer planck helmholtz riken consejo consiglio majesty police pla
    uchrezhdenie nii akademija bjuro
""")
INSTITUTE_WORDS = word_set("inst acad ct zentrum forschungszentrum centro observatory институт")
OTHER_WORDS = word_set(
    "hospital hopital hopitaux clinic klinikum found stichting stiftung fondazione fundacion society"
)

# What a holding or a national subsidiary adds to its parent's name. Place names count too.
HOLDING_WORDS = word_set("""
    holding group global int worldwide licensing ip intellectual property assets patent operations koninklijke
    brands marketing sales ii iii
""")
RESEARCH_WORDS = word_set("tech res dev rd lab ct sci innovation invest")
# Lines of business. Any other word may make a namesake of a company whose name is an ordinary word, like Apple Rush.
BUSINESS_WORDS = RESEARCH_WORDS | word_set("""
    sys service solution ind mfg eng prod electronics elec communication telecom software network information mobile
    digital data cloud computing comp intelligent smart semiconductor microelectronics display device medical healthcare
    health energy power automotive automobile motor vehicle aerospace aviation defence defense space security chem mat
    pharma equip mach instr prec optical imaging lighting innovate entpr man internet online automation robotics oil
""")
# Several independent companies bear each of these names.
GROUP_NAMES = word_set("""
    mitsubishi sumitomo mitsui hyundai fuji nippon nihon kawasaki yamaha tata lg sk samsung toyota asahi daewoo hanwha
    lotte doosan kumho merck volvo reliance formosa showa meiji nissan nisshin toyo tokai kyowa daiichi suzuki ge
""")

_REGIONS = "america american north south usa us uk ca europe european asia pacific deutschland italia nederland korea"
CHINESE_PLACES = dict(
    pair.split(":")
    for pair in """
    北京:beijing 上海:shanghai 天津:tianjin 重庆:chongqing 深圳:shenzhen 广州:guangzhou 杭州:hangzhou 南京:nanjing
    苏州:suzhou 成都:chengdu 武汉:wuhan 西安:xian 长沙:changsha 合肥:hefei 济南:jinan 青岛:qingdao 厦门:xiamen
    福州:fuzhou 宁波:ningbo 无锡:wuxi 常州:changzhou 东莞:dongguan 佛山:foshan 珠海:zhuhai 惠州:huizhou 郑州:zhengzhou
    沈阳:shenyang 大连:dalian 长春:changchun 哈尔滨:harbin 昆明:kunming 南昌:nanchang 太原:taiyuan 兰州:lanzhou
    贵阳:guiyang 南宁:nanning 石家庄:shijiazhuang 烟台:yantai 温州:wenzhou 南通:nantong 徐州:xuzhou 扬州:yangzhou
    镇江:zhenjiang 芜湖:wuhu 洛阳:luoyang 桂林:guilin 昆山:kunshan 嘉兴:jiaxing 绍兴:shaoxing 潍坊:weifang 宁德:ningde
    保定:baoding 株洲:zhuzhou 柳州:liuzhou 盐城:yancheng 中山:zhongshan 广东:guangdong 江苏:jiangsu 浙江:zhejiang
    山东:shandong 安徽:anhui 福建:fujian 四川:sichuan 湖北:hubei 湖南:hunan 河南:henan 河北:hebei 陕西:shaanxi
    山西:shanxi 江西:jiangxi 辽宁:liaoning 吉林:jilin 黑龙江:heilongjiang 云南:yunnan 贵州:guizhou 广西:guangxi
    甘肃:gansu 海南:hainan 新疆:xinjiang 宁夏:ningxia 青海:qinghai 中国:china
    """.split()  # noqa: SIM905
)
_FOREIGN_CITIES = "hongkong hong kong tokyo osaka seoul munich berlin paris london grenoble dresden cayman"
# The country that a legal form gives away. Forms that several large countries share are left out.
FORM_COUNTRIES = dict(
    pair.split(":")
    for pair in "gmbh:DE kgaa:DE bv:NL kk:JP kaisha:JP ab:SE oy:FI oyj:FI spa:IT sas:FR pty:AU pte:SG plc:GB".split()  # noqa: SIM905
)


@cache
def countries_by_name() -> dict[str, str]:
    """Two-letter codes by English name, in lower case."""
    import pycountry

    names = {getattr(one, "common_name", one.name).casefold(): one.alpha_2 for one in pycountry.countries}
    names |= {"usa": "US", "uk": "GB", "england": "GB", "scotland": "GB", "wales": "GB", "russia": "RU"}
    return names | {"korea": "KR", "republic of korea": "KR", "peoples r china": "CN", "pr china": "CN", "turkey": "TR"}


@cache
def place_words() -> frozenset[str]:
    countries = (name for name in countries_by_name() if " " not in name)
    return frozenset({*countries, *CHINESE_PLACES.values()} | word_set(f"{_REGIONS} {_FOREIGN_CITIES} city province"))


@cache
def english_words() -> dict[str, int]:
    """How often each word occurs in pyspellchecker's corpus. Rare words and well-known brands all have 50."""
    # Its `SpellChecker` takes three times as long to give the same.
    return json.loads(gzip.decompress((files("spellchecker") / "resources/en.json.gz").read_bytes()))
