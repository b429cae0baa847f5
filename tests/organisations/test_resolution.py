import re

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from techtrend.analysis.organisations.applicants import ApplicantRollup
from techtrend.core.companies import Company
from techtrend.core.edits import OrganisationEdits


def resolved(names, known=(), edits=None, **columns):
    filers = [[name] if isinstance(name, str) else name for name in names]
    return ApplicantRollup(known, edits).resolve(pd.DataFrame({"filers": filers, **columns}))


def count(names, **options):
    return len(set(resolved(names, **options).resolution.organisation.values()))


@pytest.mark.parametrize(
    ("one", "other", "rule"),
    [
        ("Kelvara Precision Industries, Inc.", "KELVARA PREC IND CORP", "same words"),
        ("Otto Brandt GmbH & Co. KG", "BRANDT GMBH OTTO", "same words"),
        ("VELDHOVA B V", "Veldhova B.V., Netherlands", "same words"),
        ("Dalian University of Technology", "UNIV DALIAN TECH", "same words"),
        ("The Regents of the University of Colorado", "UNIV COLORADO", "same words"),
        ("Hanyang University", "UNIV HANYANG IND ACAD COOP FOUND", "same words"),
        ("KIOT (Kelvara Institute of Ocean Technology)", "KELVARA INST OCEAN TECH", "same words"),
        ("Société d'Études Kelvara SA", "SOCIÃ‰TÃ‰ D ETUDES KELVARA", "same words"),
        ("Kel Vara Systems Ltd", "KELVARA SYSTEMS LTD", "same words"),
        ("同济大学", "UNIV TONGJI", "transliteration"),
        ("ケルヴァントン マティクス インコーポレイテッド", "Kelvanton Matics Inc", "transliteration"),
        ("Kelvaramatic Pump Works Ltd", "Kelvarmaatic Pump Works Ltd", "misspelling"),
        ("Kelvara Corp", "Kelvara Deutschland GmbH", "subsidiary"),
        ("Kelvara Technology Co Ltd", "Shenzhen Kelvara Medical Devices Co Ltd", "subsidiary"),
    ],
)
def test_spellings_of_one_organisation_merge_and_say_why(one, other, rule):
    assert [merge[2] for merge in resolved([one, other]).resolution.merges] == [rule]


@pytest.mark.parametrize(
    "names",
    [
        ["Apple Inc", "Apple Rush Co Ltd"],
        ["Mitsubishi Corp", "Mitsubishi Electric Corp", "Mitsubishi Chemical Corp"],
        ["SHENZHEN HUAYU TECH CO LTD", "BEIJING HUAYU TECH CO LTD", "HUAYU TECH CO LTD"],
        ["Global Steel Works Inc", "Korea Steel Works Co Ltd"],
        ["University of Washington", "Washington University"],
        ["Zhejiang University", "Zhejiang University of Technology", "Zhejiang University of Science and Technology"],
        ["北京科技大学", "北京理工大学", "北京工业大学"],
        ["Kelvara Corp", "Kelvara Dornwick Mobile AB"],
    ],
)
def test_namesakes_stay_apart(names):
    assert count(names) == len(names)


def test_two_listed_companies_never_merge():
    known = [Company("Kelvara"), Company("Kelvara Energy")]
    assert count(["Kelvara Corp", "Kelvara Energy Inc"]) == 1
    assert count(["Kelvara Corp", "Kelvara Energy Inc"], known=known) == 2


def test_a_familys_members_link_scripts_but_a_sale_does_not_link_strangers():
    members = [[["Lanternfish Ltd"], ["灯笼鱼有限公司"]], [["Lanternfish Ltd"], ["Oakhollow Inc"]]]
    found = resolved(["Lanternfish Ltd"] * 2, member_applicants=members).resolution.organisation
    assert found == {"Lanternfish Ltd": "Lanternfish", "灯笼鱼有限公司": "Lanternfish", "Oakhollow Inc": "Oakhollow"}


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        *(
            (name, "person")
            for name in ("DOE JANE Q", "Jane Doe", "VAN DER DOE JAN", "KIM JONG OK", "LI NA", "王小明", "홍길동")
        ),
        *((name, "company") for name in ("Kelvara", "Advanced Carbide Materials", "Doe & Sons", "주식회사 하늘")),
        *((name, "university") for name in ("UNIV TWENTE", "Georgia Institute of Technology", "경희대학교 산학협력단")),
        *((name, "government") for name in ("US SEC OF NAVY", "KOREA AEROSPACE RES INST", "中国科学院软件研究所")),
        ("St Anne Hospital", "other"),
    ],
)
def test_kinds_are_told_from_the_name_alone(name, kind):
    assert list(resolved([name]).resolution.kinds.values()) == [kind]


def test_the_inventors_column_outweighs_the_name_but_not_a_legal_form():
    names = ["SUKARNO", "Kelvara Inc", *["Otto Brandt"] * 3]
    filers = resolved(names, inventor_applicants=[["SUKARNO"], ["Kelvara Inc"], [], [], []])
    assert filers.organisations == [[], ["Kelvara"], *[["Otto Brandt"]] * 3]
    assert resolved(names).organisations == [["Sukarno"], ["Kelvara"], [], [], []]


def test_an_owner_stands_in_for_inventors_but_a_lender_does_not():
    owners = [["First Bank NA, as collateral agent", "Kelvara Inc"], []]
    assert resolved(["DOE JANE", "DOE JANE"], owners=owners).organisations == [["Kelvara"], []]


def test_a_cell_with_two_companies_is_two_and_a_placeholder_is_none():
    names = ["Kelvara Motor Co, Dornwick Corp", "Kelvara Motor Co., Ltd.", "Individual"]
    assert resolved(names).organisations == [["Kelvara Motor", "Dornwick"], ["Kelvara Motor"], []]


def test_an_affiliation_is_never_a_person():
    kinds = resolved(["Santa Fe", "Kelvara (Japan)"], company_filers=[[], ["Kelvara (Japan)"]]).resolution.kinds
    assert sorted(kinds.values()) == ["company", "other"]


def test_edits_merge_split_and_correct_a_kind():
    names = ["Kelvara Corp", "KELVARA FOODS LTD", "Kelvara AG", "Oakhollow Inc", "Tetra Lumo"]
    edits = OrganisationEdits(
        merge=[["Kelvara Group", "Kelvara", "oakhollow"]],
        split=["Kelvara Foods Ltd", "Nobody Ltd"],
        kinds={"Tetra Lumo": "company"},
    )
    filers = resolved(names, edits=edits)
    group = ["Kelvara Group"]
    assert filers.organisations == [group, ["Kelvara Foods Ltd"], group, group, ["Tetra Lumo"]]
    assert filers.resolution.unmatched_edits == ["Nobody Ltd"]


_WORDS = st.sampled_from(re.split(" ", "Kelvara Dornwick TECH Univ Shenzhen B V Inc , ( ) & of 大学 公司 カ 주 Doe ."))


@settings(max_examples=60, deadline=None)
@given(st.lists(st.lists(st.lists(_WORDS, max_size=4).map(" ".join) | st.text(max_size=6), max_size=3), max_size=8))
def test_any_names_resolve_the_same_in_any_order(filers):
    assert resolved(filers).organisations == resolved(filers[::-1]).organisations[::-1]
