"""A small made-up review with three subjects that share few words."""

import random

SUBJECTS = {
    "migraine": "migraine aspirin headache aura triptan nausea attack photophobia analgesic",
    "asthma": "asthma inhaler wheeze bronchial steroid airway spirometry pollen salbutamol",
    "diabetes": "diabetes insulin glucose metformin pancreas glycaemic obesity retinopathy diet",
}
TRIAL = (
    "In this randomized, double-blind, placebo-controlled trial, patients were randomly assigned to receive "
    "the drug or placebo for 12 weeks. The primary outcome improved in the treatment group."
)
REVIEW = (
    "We conducted a systematic review and meta-analysis. We searched MEDLINE, Embase and the Cochrane "
    "Library databases for studies. Two reviewers extracted data, and pooled estimates of 14 included "
    "studies showed heterogeneity."
)
CASE = "We report the case of a woman who presented with these findings, and discuss the mechanism."


def citations(each=20):
    """Subject after subject. Every fifth is worded as a trial, and the second of each subject as a review."""
    draw = random.Random(0)
    return [
        {
            "title": f"{subject.capitalize()} and {' '.join(draw.sample(words.split()[1:], 2))} {number}",
            "abstract": f"{' '.join(draw.choices(words.split(), k=25))}. {_design(number)}",
        }
        for subject, words in SUBJECTS.items()
        for number in range(each)
    ]


def _design(number):
    return TRIAL if number % 5 == 0 else REVIEW if number == 1 else CASE
