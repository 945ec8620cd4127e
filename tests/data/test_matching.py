import pytest

from ecqa.data.corpora import gold_corpus, silver_corpus
from ecqa.data.matching import count_dropped, match_tuples
from ecqa.data.questions import read_questions
from ecqa.data.stems import choice_keys
from ecqa.data.tables import QUESTIONS


def references(protocol, choices, positives, negatives):
    question = {
        "split": "test", "id": "q", "question": "Why?", "concept": "", "answer": "A",
        "labels": list("ABCDE")[: len(choices)], "choices": choices,
        "positives": positives, "negatives": negatives, "explanation": "",
    }  # fmt: skip
    return match_tuples(QUESTIONS.of([question]), protocol).select("correct", "references").rows()


def test_keys_are_the_words_that_no_other_choice_holds():
    assert choice_keys("race track", ["race track", "train tracks", "road"]) == ["race"]


@pytest.mark.parametrize(
    ("protocol", "positives"),
    [("corrected", ["it is warm", "ovens bake"]), ("released", ["ovens bake"])],
)
def test_matching_under_each_protocol(protocol, positives):
    negatives = ["Running is tiring.", "running is tiring", " "]
    assert references(
        protocol, ["Oven", "runs", "lake"], ["It is warm.", "Ovens bake."], negatives
    ) == [
        (True, positives),
        (False, ["running is tiring"]),
        (False, []),
    ]


def test_a_choice_is_matched_in_the_form_of_the_properties():
    negatives = ["T-shirts are thin.", "A tshirt is too.", "The U.S. is big.", "A bus uses fuel."]
    choices = ["coat", "T-shirt", "U.S.", "(bus)"]
    assert [gold for _, gold in references("corrected", choices, [], negatives)[1:]] == [
        ["t shirts are thin", "a tshirt is too"],
        ["the us is big"],
        ["a bus uses fuel"],
    ]
    assert not any(gold for _, gold in references("released", choices, [], negatives))


def test_an_answer_offered_twice_is_right_twice():
    rows = references("corrected", ["oven", " Oven"], ["ovens bake"], [])
    assert rows == [(True, ["ovens bake"])] * 2


def test_silver_corpus_never_holds_the_queries_own_split(sample_questions, sample_tuples):
    def gold(split):
        return set(sample_tuples.filter(split=split)["references"].explode())

    for_test = silver_corpus(sample_questions, ["a fact"], "corrected", "test")["text"]
    for_val = silver_corpus(sample_questions, ["a fact"], "corrected", "val")["text"]
    assert set(for_test) == gold("train") | gold("val") | {"a fact"}
    assert set(for_val) == gold("train") | {"a fact"}
    assert for_test.is_sorted()


def test_released_counts_on_the_real_data(shared):
    questions, _ = read_questions(shared / "data", "released")
    tuples = match_tuples(questions, "released")
    gold = {s: tuples.filter(split=s)["references"].to_list() for s in ("train", "val", "test")}
    assert [sum(map(bool, rows)) for rows in gold.values()] == [37_234, 5_342, 10_756]
    assert count_dropped(questions, tuples) == {
        "blank positives": 52,
        "blank negatives": 135,
        "train choices that no property matches": 756,
        "val choices that no property matches": 108,
        "test choices that no property matches": 214,
    }
    assert sum(map(len, gold["train"])) == 48_857
    corpus = gold_corpus(questions, "released")["text"].to_list()
    distinct = set(corpus)
    assert (len(corpus), len(distinct)) == (63_998, 61_907)
    wanted = [text for row in gold["test"] for text in row]
    assert (len(wanted), sum(text not in distinct for text in wanted)) == (14_075, 1_117)


def test_corrected_splits_are_disjoint_and_keep_all_of_test(shared):
    questions, _ = read_questions(shared / "data", "corrected")
    assert questions["id"].is_unique().all()
    assert (len(questions), len(questions.filter(split="test"))) == (10_839, 2_194)
