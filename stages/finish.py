"""The last stage. Its two jobs share it, as DVC takes a second to record each stage."""

from stages import publish_scores, write_report
from stages.stage import Stage


def main(stage: Stage) -> None:
    publish_scores.main(stage)
    write_report.main(stage)
