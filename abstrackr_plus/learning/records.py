"""What each policy and stopping rule achieved in replays. docs/methods-teams.md gives the commands."""

from dataclasses import dataclass


@dataclass(frozen=True)
class PolicyRecord:
    readings: float  # per citation, with the senior's settlements
    recall: float


@dataclass(frozen=True)
class StopRecord:
    saved: float  # the share of citations left unread
    reached: float  # the share of runs with 95% of the citations that passed screening
    reached_final: float  # the share of runs with 95% of the finally included studies
    runs: int
    reviews: int


POLICY_RECORD_SOURCE = (
    "Measured by replaying crowd workers' votes on a review of 4,751 citations (Mortensen, Adam, Trikalinos, "
    "Kraska and Wallace, 2017). Readings include settling conflicts. Trained reviewers miss fewer."
)
STOP_RECORD_SOURCE = (
    "The replayed reviews were labelled by their authors and shared by Cohen et al. (2006), Wallace et al. "
    "(2010), CLEF eHealth and others. The calibrated rule was tuned on them."
)
POLICY_RECORDS = {
    "single": PolicyRecord(readings=1.0, recall=0.702),
    "targeted": PolicyRecord(readings=1.31, recall=0.871),
    "dual": PolicyRecord(readings=2.125, recall=0.877),
}
STOP_RECORDS = {
    "conservative": StopRecord(saved=0.264, reached=1.0, reached_final=1.0, runs=102, reviews=34),
    "calibrated": StopRecord(saved=0.528, reached=0.922, reached_final=1.0, runs=102, reviews=34),
}
