"""Invented trial abstracts. Those with an even number are placebo-controlled."""

DRUGS = ["sumatriptan", "rizatriptan", "zolmitriptan", "naratriptan", "eletriptan", "almotriptan"]
SYMPTOMS = ["nausea", "dizziness", "fatigue", "dry mouth", "somnolence"]
PLACES = ["Oslo", "Lagos", "Lima", "Kyoto", "Perth", "Quito", "Pune"]
DESIGNS = [
    "The trial was placebo-controlled.",
    "The trial was open-label.",
    "Controls took a matching placebo tablet.",
    "Controls had usual care.",
]


def trial(number):
    drug, symptom, place = DRUGS[number % 6], SYMPTOMS[number % 5], PLACES[number % 7]
    return {
        "title": f"Migraine in {place}, cohort {number}",
        "abstract": f"Adults were treated with {drug} for a month. {DESIGNS[number % 4]} "
        f"Some complained of {symptom} afterwards.",
        "authors": [f"Author{number:02}, A."],
        "year": 2000 + number % 3,
    }


def texts(count=24):
    return [f"{row['title']}\n\n{row['abstract']}" for row in map(trial, range(count))]
