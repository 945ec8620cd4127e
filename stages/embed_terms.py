"""Give AIR a vector for each term of the corpora and the queries."""

from pathlib import Path

from ecqa.data.tables import CORPUS
from ecqa.data.terms import terms_of
from ecqa.retrieval.glove import read_glove
from ecqa.retrieval.vectors import write_vectors
from stages.params import Profile
from stages.run import run


def main(params: Profile, folder: Path) -> None:
    corpora = [CORPUS.read(path)["text"] for path in (folder / "corpora").glob("*.parquet")]
    terms = sorted({term for corpus in corpora for text in corpus for term in terms_of(text)})
    source, destination = params.retrieval.air.vectors, folder / "vectors" / "terms.parquet"
    if Path(source).is_file():
        write_vectors([read_glove(Path(source), terms)], destination)
    else:
        from ecqa.models.device import find_device
        from ecqa.retrieval.encoder import encode, load_encoder

        device = find_device(params.precision)
        write_vectors(encode(load_encoder(source, device), terms, device), destination)


if __name__ == "__main__":
    run(main)
