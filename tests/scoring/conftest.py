import json

import pytest


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        if isinstance(content, list):
            content = "".join(json.dumps(row) + "\n" for row in content)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture(scope="session")
def paragraphs(sample_questions):
    """The gold of the sample's test split, as predictions."""
    return sample_questions.filter(split="test").select("id", "explanation").to_dicts()
