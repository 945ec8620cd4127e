from itertools import count

from ecqa.progress import notify, track


def test_a_notice_during_short_work_leaves_no_bar_behind(capsys):
    for step in track(range(3, 5), "training", 5, 3):
        notify(f"Step {step}")
    assert capsys.readouterr().err.split() == ["Step", "3", "Step", "4"]


def test_long_work_ends_with_a_full_bar(capsys, monkeypatch):
    monkeypatch.setattr("tqdm.std.time", count(step=60).__next__)
    assert list(track(range(2), "training")) == [0, 1]
    assert capsys.readouterr().err.split("\r")[-1].startswith("training: 100%")
