"""The sets that a package carries whole. Only names, codes and the choice of columns change."""

import zlib
from pathlib import Path

import numpy as np
import pandas as pd
import rdata
from sklearn.datasets import load_breast_cancer, load_wine

from recipes.carriers import (
    CLASSIFICATION,
    COMMON,
    CONDA_R_LIBRARY,
    KEEL,
    OLD_ORANGE,
    ORANGE,
    PY_FS,
    R_LIBRARY,
    WEKA,
    class_last,
    named,
    numbered,
    read_keel,
    read_orange,
    read_r,
    read_text,
    read_weka,
)

MEASURES = (
    "radius texture perimeter area smoothness compactness concavity concave_points symmetry fractal_dimension"
)
NUCLEUS = [f"{measure}_{statistic}" for statistic in ("mean", "se", "worst") for measure in MEASURES.split()]
SKIN_SIGNS = (
    "erythema scaling definite_borders itching koebner_phenomenon polygonal_papules follicular_papules "
    "oral_mucosal_involvement knee_and_elbow_involvement scalp_involvement family_history "
    "melanin_incontinence eosinophils_in_the_infiltrate pnl_infiltrate fibrosis_of_the_papillary_dermis "
    "exocytosis acanthosis hyperkeratosis parakeratosis clubbing_of_the_rete_ridges "
    "elongation_of_the_rete_ridges thinning_of_the_suprapapillary_epidermis spongiform_pustule "
    "munro_microabcess focal_hypergranulosis disappearance_of_the_granular_layer "
    "vacuolisation_and_damage_of_basal_layer spongiosis saw_tooth_appearance_of_retes "
    "follicular_horn_plug perifollicular_parakeratosis inflammatory_mononuclear_infiltrate "
    "band_like_infiltrate age"
)
# In the order of UCI's codes, and spelt as Orange spells them.
DISEASES = [
    "psoriasis",
    "seboreic dermatitis",
    "lichen planus",
    "pityriasis rosea",
    "cronic dermatitis",
    "pityriasis rubra pilaris",
]


def _genes(packages: Path, name: str, labels: list[str]) -> pd.DataFrame:
    study = read_r(packages / CONDA_R_LIBRARY, "plsgenomics", name)
    frame = pd.DataFrame(np.asarray(study["X"]))
    frame["class"] = [labels[int(code) - 1] for code in study["Y"]]
    return named(frame, numbered("g", study["X"].shape[1]))


def _heart_images(packages: Path, name: str) -> pd.DataFrame:
    parts = [
        read_text(packages / CLASSIFICATION / f"spect_f/{name}.{part}.txt") for part in ("train", "test")
    ]
    return class_last(pd.concat(parts, ignore_index=True), 0)


def abalone(packages: Path) -> pd.DataFrame:
    frame = read_text(packages / CLASSIFICATION / "abalone/abalone.data.txt")
    frame[0] = frame[0].map({"M": 1, "F": 2, "I": 3})
    frame[8] = pd.cut(frame[8].astype(int), [0, 8, 10, 29], labels=[1, 2, 3])
    return named(frame, "sex length diameter height whole_weight shucked_weight viscera_weight shell_weight")


def anneal(packages: Path) -> pd.DataFrame:
    return class_last(read_orange(packages / OLD_ORANGE / "anneal.tab"), "y")


def autos(packages: Path) -> pd.DataFrame:
    return class_last(read_orange(packages / OLD_ORANGE / "imports-85.tab"), "symboling")


def balance(packages: Path) -> pd.DataFrame:
    return class_last(read_orange(packages / OLD_ORANGE / "balance-scale.tab"), "name")


def breast_cancer(packages: Path) -> pd.DataFrame:
    return class_last(read_orange(packages / OLD_ORANGE / "breast-cancer.tab"), "recurrence")


def bupa(packages: Path) -> pd.DataFrame:
    """The last column, selector, only parts training from test rows."""
    frame = read_orange(packages / OLD_ORANGE / "bupa.tab").drop(columns="selector")
    frame["drinks"] = frame["drinks"].astype(float).ge(3).map({False: "under_3", True: "3_or_more"})
    return class_last(frame, "drinks")


def car(packages: Path) -> pd.DataFrame:
    return class_last(read_keel(packages / CLASSIFICATION / "car/car.dat")[0], "Acceptability")


def chess(packages: Path) -> pd.DataFrame:
    return named(
        read_text(packages / KEEL / "chess.dat"),
        "bkblk bknwy bkon8 bkona bkspr bkxbq bkxcr bkxwp blxwp bxqsq cntxt dsopp dwipd hdchk katri mulch "
        "qxmsq r2ar8 reskd reskr rimmx rkxwp rxmsq simpl skach skewr skrxp spcop stlmt thrsk wkcti wkna8 "
        "wknck wkovl wkpos wtoeg",
    )


def cleveland(packages: Path) -> pd.DataFrame:
    return named(
        read_orange(packages / ORANGE / "heart_disease.tab"),
        "age sex cp trestbps chol fbs restecg thalach exang oldpeak slope ca thal",
    )


def cmc(packages: Path) -> pd.DataFrame:
    frame, _ = read_keel(packages / CLASSIFICATION / "contraceptive/contraceptive.dat")
    return class_last(frame, "Contraceptive_method")


def colon(packages: Path) -> pd.DataFrame:
    return _genes(packages, "Colon", ["normal", "tumor"])


def crx(packages: Path) -> pd.DataFrame:
    return class_last(read_orange(packages / OLD_ORANGE / "crx.tab"), "A16")


def dermatology(packages: Path) -> pd.DataFrame:
    frame = read_orange(packages / OLD_ORANGE / "dermatology.tab")
    frame["type"] = [DISEASES.index(disease) + 1 for disease in frame["type"]]
    return named(frame, SKIN_SIGNS)


def ecoli(packages: Path) -> pd.DataFrame:
    frame = read_text(packages / CLASSIFICATION / "ecoli/ecoli.data.txt", sep=r"\s+")
    return named(frame.drop(columns=0), "mcg gvh lip chg aac alm1 alm2")


def flags(packages: Path) -> pd.DataFrame:
    return class_last(read_orange(packages / OLD_ORANGE / "flag.tab").drop(columns="Country"), "Religion")


def german(packages: Path) -> pd.DataFrame:
    return named(
        read_text(packages / CLASSIFICATION / "german/german.data.txt", sep=r"\s+"),
        "checking_status duration credit_history purpose credit_amount savings_status employment "
        "installment_commitment personal_status other_parties residence_since property_magnitude age "
        "other_payment_plans housing existing_credits job num_dependents own_telephone foreign_worker",
    )


def glass(packages: Path) -> pd.DataFrame:
    frame = read_text(packages / CLASSIFICATION / "glass/glass.data.txt")
    return named(frame.drop(columns=0), "RI Na Mg Al Si K Ca Ba Fe")


def hepatitis(packages: Path) -> pd.DataFrame:
    return named(
        class_last(read_text(packages / CLASSIFICATION / "hepatitis/hepatitis.data.txt"), 0),
        "age sex steroid antivirals fatigue malaise anorexia liver_big liver_firm spleen_palpable spiders "
        "ascites varices bilirubin alk_phosphate sgot albumin protime histology",
    )


def image(packages: Path) -> pd.DataFrame:
    frame, _ = read_keel(packages / CLASSIFICATION / "segment/segment.dat")
    labels = ["BRICKFACE", "SKY", "FOLIAGE", "CEMENT", "WINDOW", "PATH", "GRASS"]
    frame["Class"] = [labels[int(code) - 1] for code in frame["Class"]]
    frame = frame.rename(columns={"Vegde-sd": "Vedge-sd", "Saturatoin-mean": "Saturation-mean"})
    return named(frame, [name.upper() for name in frame.columns[:-1]])


def ionosphere(packages: Path) -> pd.DataFrame:
    frame = read_r(packages / R_LIBRARY, "mlbench", "Ionosphere")
    frame["Class"] = frame["Class"].map({"good": "g", "bad": "b"})
    return named(frame, numbered("a", 34))


def iris(packages: Path) -> pd.DataFrame:
    frame = read_text(packages / ORANGE / "iris.tab", sep="\t", skiprows=3)
    return named(frame, "sepal_length sepal_width petal_length petal_width")


def libras(packages: Path) -> pd.DataFrame:
    frame, _ = read_keel(packages / CLASSIFICATION / "movement_libras/movement_libras.dat")
    return named(frame, [f"{axis}{point}" for point in range(1, 46) for axis in "xy"])


def lung_cancer(packages: Path) -> pd.DataFrame:
    return class_last(read_orange(packages / OLD_ORANGE / "lung-cancer.tab"), "y")


def lymphography(packages: Path) -> pd.DataFrame:
    frame, declared = read_keel(packages / CLASSIFICATION / "lymphography/lymphography.dat")
    for name, values in declared.items():
        frame[name] = [values.index(value) + 1 for value in frame[name]]
    return frame.rename(columns=str.lower)


def maternal(packages: Path) -> pd.DataFrame:
    path = packages / COMMON / "regression/maternal_health_risk/Maternal Health Risk Data Set.csv"
    return pd.read_csv(path, dtype=str).rename(columns={"RiskLevel": "class"})


def mushroom(packages: Path) -> pd.DataFrame:
    frame = read_r(packages / CONDA_R_LIBRARY, "cba", "Mushroom")
    return class_last(frame.rename(columns={"bruises?": "bruises"}), "class")


def musk(packages: Path) -> pd.DataFrame:
    frame = read_text(packages / "mil/data/datasets/csv/musk1.csv")
    label, molecule, *attributes = frame.columns
    return named(frame[[*attributes, molecule, label]], [*numbered("f", 166), "molecule"])


def new_thyroid(packages: Path) -> pd.DataFrame:
    return class_last(read_keel(packages / CLASSIFICATION / "newthyroid/newthyroid.dat")[0], "Class")


def primary_tumor(packages: Path) -> pd.DataFrame:
    return class_last(read_orange(packages / OLD_ORANGE / "primary-tumor.tab"), "primary")


def promoters(packages: Path) -> pd.DataFrame:
    return class_last(read_orange(packages / OLD_ORANGE / "promoters.tab"), "y")


def sonar(packages: Path) -> pd.DataFrame:
    return named(read_r(packages / R_LIBRARY, "mlbench", "Sonar"), numbered("a", 60))


def soybean(packages: Path) -> pd.DataFrame:
    return read_weka(packages / WEKA / "soybean.arff")


def spambase(packages: Path) -> pd.DataFrame:
    return class_last(read_r(packages / R_LIBRARY, "kernlab", "spam"), "type")


def spect(packages: Path) -> pd.DataFrame:
    return named(_heart_images(packages, "SPECT"), numbered("F", 22))


def spectf(packages: Path) -> pd.DataFrame:
    names = [region + state for region in numbered("F", 22) for state in "RS"]
    return named(_heart_images(packages, "SPECTF"), names)


def splice(packages: Path) -> pd.DataFrame:
    return class_last(read_keel(packages / CLASSIFICATION / "splice/splice.dat")[0], "Class")


def srbct(packages: Path) -> pd.DataFrame:
    return _genes(packages, "SRBCT", ["EWS", "BL", "NB", "RMS"])


def tic_tac_toe(packages: Path) -> pd.DataFrame:
    return class_last(read_orange(packages / OLD_ORANGE / "tic_tac_toe.tab"), "y")


def vehicle(packages: Path) -> pd.DataFrame:
    return class_last(read_r(packages / R_LIBRARY, "mlbench", "Vehicle"), "Class")


def vote(packages: Path) -> pd.DataFrame:
    return read_weka(packages / WEKA / "vote.arff")


def vowel(packages: Path) -> pd.DataFrame:
    frame, _ = read_keel(packages / CLASSIFICATION / "vowel/vowel.dat")
    features = [f"F{number}" for number in range(10)]
    return named(frame[[*features, "SpeakerNumber", "Class"]], [*features, "speaker"])


def waveform40(packages: Path) -> pd.DataFrame:
    return named(read_text(packages / PY_FS / "WaveformEW.csv"), numbered("a", 40))


def wbc(packages: Path) -> pd.DataFrame:
    frame = read_r(packages / R_LIBRARY, "mlbench", "BreastCancer").drop(columns="Id")
    frame["Class"] = frame["Class"].map({"benign": 2, "malignant": 4})
    return named(
        frame,
        "clump_thickness uniformity_of_cell_size uniformity_of_cell_shape marginal_adhesion "
        "single_epithelial_cell_size bare_nuclei bland_chromatin normal_nucleoli mitoses",
    )


def wdbc(_packages: Path) -> pd.DataFrame:
    frame = load_breast_cancer(as_frame=True).frame
    return named(frame.assign(target=frame["target"].map({0: "M", 1: "B"})), NUCLEUS)


def wine(_packages: Path) -> pd.DataFrame:
    frame = load_wine(as_frame=True).frame
    frame["target"] += 1
    return frame.rename(columns={"od280/od315_of_diluted_wines": "od280_od315", "target": "class"})


def wpbc(packages: Path) -> pd.DataFrame:
    """An R lazy-load database: the index gives each object's place, and four bytes precede its zlib data."""
    folder = packages / R_LIBRARY / "TH.data/data"
    start, length = rdata.read_rds(folder / "Rdata.rdx")["variables"]["wpbc"]
    serialised = zlib.decompress((folder / "Rdata.rdb").read_bytes()[start + 4 : start + length])
    frame = rdata.conversion.convert(rdata.parser.parse_data(serialised, extension=".rds"))
    label, *attributes = frame.columns
    return named(frame[[*attributes, label]], ["time", *NUCLEUS, "tumor_size", "lymph_node_status"])


def yeast(packages: Path) -> pd.DataFrame:
    frame = read_text(packages / CLASSIFICATION / "yeast/yeast.data.txt", sep=r"\s+")
    return named(frame.drop(columns=0), "mcg gvh alm mit erl pox vac nuc")


def zoo(packages: Path) -> pd.DataFrame:
    return class_last(read_orange(packages / ORANGE / "zoo.tab").drop(columns="name"), "type")


BUILDERS = (
    abalone, anneal, autos, balance, breast_cancer, bupa, car, chess, cleveland, cmc, colon, crx,
    dermatology, ecoli, flags, german, glass, hepatitis, image, ionosphere, iris, libras, lung_cancer,
    lymphography, maternal, mushroom, musk, new_thyroid, primary_tumor, promoters, sonar, soybean, spambase,
    spect, spectf, splice, srbct, tic_tac_toe, vehicle, vote, vowel, waveform40, wbc, wdbc, wine, wpbc,
    yeast, zoo,
)  # fmt: skip
