"""The official names of the files in a data folder."""

QUESTION_FILES = ("train_rand_split.jsonl", "dev_rand_split.jsonl")
ANNOTATION_FILE = "ecqa.jsonl"
OMCS_FILE = "omcs-sentences-more.txt"
SPLIT_FILES = {split: f"author_split/{split}_ids.txt" for split in ("train", "val", "test")}
