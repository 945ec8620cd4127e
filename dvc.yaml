# The method, from top to bottom. docs/pipeline.md explains it.
#
# `p` is the chosen profile. As a matrix value it becomes part of each stage's name (`ingest@cpu`),
# so dvc.lock keeps every profile. A stage's last deps are the modules that it imports. Stages that
# score name two folders whole: DVC rewrites dvc.lock after every stage, and each dep slows that.

metrics:
  - metrics

stages:
  # ---- Checks

  check_models:
    desc: Load every pretrained model once, so that a wrong name fails before any training.
    matrix: {p: ["${profile}"]}
    cmd: python -m stages.check_models ${item.p}
    params: [
      "${item.p}.ranker.model", "${item.p}.retrieval.air.vectors", "${item.p}.generator.model",
      "${item.p}.generator.frozen_layers", "${item.p}.decoding.max_property_tokens",
      "${item.p}.decoding.max_free_flow_tokens", "${item.p}.linker.generator",
      "${item.p}.links.max_tokens", "${item.p}.answerer.model",
      ]
    deps: [
      stages/check_models.py, stages/checking.py, ecqa/answering/answerer.py,
      ecqa/answering/facts.py, ecqa/answering/lessons.py, ecqa/data/clauses.py, ecqa/data/lines.py,
      ecqa/data/terms.py, ecqa/data/text.py, ecqa/generation/generator.py, ecqa/generation/loss.py,
      ecqa/generation/packing.py, ecqa/generation/templates.py, ecqa/generation/tuning.py,
      ecqa/models/checkpoints.py, ecqa/models/device.py, ecqa/models/hub.py,
      ecqa/models/processes.py, ecqa/models/training.py, ecqa/retrieval/encoder.py,
      ecqa/retrieval/glove.py, ecqa/retrieval/vectors.py,
      ]
    outs:
      - data/${item.p}/checks/models

  check_metrics:
    desc: Make sure that every metric can run, before there is anything to score.
    matrix: {p: ["${profile}"]}
    cmd: python -m stages.check_metrics ${item.p}
    params: ["${item.p}.score.metrics", "${item.p}.score.sts_model"]
    deps: [
      stages/check_metrics.py, stages/checking.py, ecqa/data, ecqa/models/device.py,
      ecqa/models/hub.py, ecqa/scoring,
      ]
    outs:
      - data/${item.p}/checks/metrics

  # ---- Data (paper, sections 4 and 5.1)

  fetch:
    desc: Copy or download the input files.
    matrix:
      p: ["${profile}"]
      # The source must be a dep, but `${}` does not nest. So of these keys, only the chosen
      # profile's spells `sample-cpu-paper`.
      source:
        - ${profile}-cpu-paper: ${sample.data.source}
          sample-${profile}-paper: ${cpu.data.source}
          sample-cpu-${profile}: ${paper.data.source}
    cmd: python -m stages.fetch ${item.p}
    params: ["${item.p}.data.source"]
    deps: [
      "${item.source.sample-cpu-paper}", "data/${item.p}/checks",
      stages/fetch.py, ecqa/data/files.py, ecqa/data/sources.py,
      ]
    outs:
      - data/${item.p}/raw

  ingest:
    desc: Join CommonsenseQA with ECQA and split it, and read the facts.
    matrix: {p: ["${profile}"]}
    cmd: python -m stages.ingest ${item.p}
    params: ["${item.p}.data.protocol", "${item.p}.data.split_seed"]
    deps: [
      "data/${item.p}/raw",
      stages/ingest.py, stages/counts.py, ecqa/data/facts.py, ecqa/data/files.py,
      ecqa/data/items.py, ecqa/data/joined.py, ecqa/data/limits.py, ecqa/data/lines.py,
      ecqa/data/official.py, ecqa/data/omcs.py, ecqa/data/questions.py, ecqa/data/records.py,
      ecqa/data/splits.py, ecqa/data/tables.py, ecqa/data/text.py,
      ]
    outs:
      - data/${item.p}/questions.parquet
      - data/${item.p}/facts.parquet
      - data/${item.p}/dropped/ingest.json

  match:
    desc: Clean the annotations and stem-match them to choices.
    matrix: {p: ["${profile}"]}
    cmd: python -m stages.match ${item.p}
    params: ["${item.p}.data.protocol"]
    deps: [
      "data/${item.p}/questions.parquet",
      stages/match.py, stages/counts.py, ecqa/data/matching.py, ecqa/data/tables.py,
      ecqa/data/text.py,
      ]
    outs:
      - data/${item.p}/tuples.parquet
      - data/${item.p}/free_flow.parquet
      - data/${item.p}/dropped/match.json

  analyse:
    desc: Describe the data set (Tables 3, 4 and 19, Figures 1 and 2).
    matrix: {p: ["${profile}"]}
    cmd: python -m stages.analyse ${item.p}
    params: ["${item.p}.data.split_seed"]
    deps: [
      "data/${item.p}/raw",
      stages/analyse.py, ecqa/analysis/information.py, ecqa/analysis/overlaps.py,
      ecqa/analysis/sizes.py, ecqa/data/corpora.py, ecqa/data/files.py, ecqa/data/items.py,
      ecqa/data/joined.py, ecqa/data/limits.py, ecqa/data/lines.py, ecqa/data/matching.py,
      ecqa/data/official.py, ecqa/data/questions.py, ecqa/data/records.py, ecqa/data/splits.py,
      ecqa/data/tables.py, ecqa/data/text.py, ecqa/scoring/cache.py, ecqa/scoring/rouge.py,
      ecqa/scoring/similarity.py,
      ]
    outs:
      - data/${item.p}/analysis.json

  build_corpora:
    desc: Build the gold and silver corpora, and list the queries.
    matrix: {p: ["${profile}"]}
    cmd: python -m stages.build_corpora ${item.p}
    params: ["${item.p}.data.protocol", "${item.p}.eval.split"]
    deps: [
      "data/${item.p}/questions.parquet", "data/${item.p}/facts.parquet",
      "data/${item.p}/tuples.parquet",
      stages/build_corpora.py, ecqa/data/corpora.py, ecqa/data/matching.py, ecqa/data/splits.py,
      ecqa/data/tables.py, ecqa/data/text.py, ecqa/retrieval/queries.py,
      ]
    outs:
      - data/${item.p}/corpora/gold.parquet
      - data/${item.p}/corpora/silver.parquet
      - data/${item.p}/corpora/queries.parquet

  # ---- Retrieval, XR (section 5)

  train_ranker:
    desc: Train the dense ranker with the MNR loss, and keep the best epoch on val.
    matrix: {p: ["${profile}"]}
    cmd: python -m stages.train_ranker ${item.p} ranker
    params: ["${item.p}.seed", "${item.p}.precision", "${item.p}.processes", "${item.p}.ranker"]
    deps: [
      "data/${item.p}/tuples.parquet",
      stages/train_ranker.py, stages/launching.py, stages/resuming.py, ecqa/data/splits.py,
      ecqa/data/tables.py, ecqa/models/checkpoints.py, ecqa/models/device.py, ecqa/models/hub.py,
      ecqa/models/processes.py, ecqa/models/training.py, ecqa/retrieval/encoder.py,
      ecqa/retrieval/queries.py, ecqa/retrieval/training.py, ecqa/retrieval/vectors.py,
      ]
    outs:
      - data/${item.p}/models/ranker
    plots:
      - data/${item.p}/curves/ranker/train.csv: {x: step, y: loss}
      - data/${item.p}/curves/ranker/val.csv: {x: epoch, y: loss}

  encode:
    desc: Encode the corpora and the queries.
    matrix: {p: ["${profile}"], texts: [gold, silver, queries]}
    cmd: python -m stages.encode ${item.p} ${item.texts}
    params: ["${item.p}.precision", "${item.p}.processes"]
    deps: [
      "data/${item.p}/models/ranker", "data/${item.p}/corpora/${item.texts}.parquet",
      stages/encode.py, stages/launching.py, stages/resuming.py, ecqa/data/tables.py,
      ecqa/models/checkpoints.py, ecqa/models/device.py, ecqa/models/hub.py,
      ecqa/models/processes.py, ecqa/models/training.py, ecqa/retrieval/encoder.py,
      ecqa/retrieval/vectors.py,
      ]
    outs:
      - data/${item.p}/vectors/${item.texts}

  embed_terms:
    desc: Give AIR a vector for each term.
    matrix: {p: ["${profile}"]}
    cmd: python -m stages.embed_terms ${item.p}
    params: ["${item.p}.precision", "${item.p}.retrieval.air.vectors"]
    deps: [
      "data/${item.p}/corpora",
      stages/embed_terms.py, ecqa/data/lines.py, ecqa/data/tables.py, ecqa/data/terms.py,
      ecqa/models/checkpoints.py, ecqa/models/device.py, ecqa/models/hub.py,
      ecqa/models/processes.py, ecqa/retrieval/encoder.py, ecqa/retrieval/glove.py,
      ecqa/retrieval/vectors.py,
      ]
    outs:
      - data/${item.p}/vectors/terms.parquet

  rank_bm25:
    desc: Rank each corpus with BM25.
    matrix: {p: ["${profile}"], corpus: [gold, silver]}
    cmd: python -m stages.rank_bm25 ${item.p} ${item.corpus}
    params: ["${item.p}.eval.split", "${item.p}.retrieval.depth"]
    deps: [
      "data/${item.p}/tuples.parquet", "data/${item.p}/corpora/${item.corpus}.parquet",
      stages/rank_bm25.py, ecqa/data/splits.py, ecqa/data/tables.py, ecqa/retrieval/bm25.py,
      ecqa/retrieval/queries.py, ecqa/retrieval/ranking.py,
      ]
    outs:
      - data/${item.p}/rankings/${item.corpus}-bm25.parquet

  rank_dense:
    desc: Rank each corpus by cosine.
    matrix: {p: ["${profile}"], corpus: [gold, silver]}
    cmd: python -m stages.rank_dense ${item.p} ${item.corpus}
    params: ["${item.p}.eval.split", "${item.p}.retrieval.depth"]
    deps: [
      "data/${item.p}/tuples.parquet", "data/${item.p}/vectors/${item.corpus}",
      "data/${item.p}/vectors/queries",
      stages/rank_dense.py, ecqa/data/splits.py, ecqa/data/tables.py, ecqa/retrieval/dense.py,
      ecqa/retrieval/queries.py, ecqa/retrieval/ranking.py, ecqa/retrieval/vectors.py,
      ]
    outs:
      - data/${item.p}/rankings/${item.corpus}-dense.parquet

  select_topk:
    desc: Select the top k of each ranking.
    matrix: {p: ["${profile}"], corpus: [gold, silver], ranker: [bm25, dense]}
    cmd: python -m stages.select_topk ${item.p} ${item.corpus} ${item.ranker}
    params: ["${item.p}.eval.split", "${item.p}.retrieval.topk"]
    deps: [
      "data/${item.p}/tuples.parquet",
      "data/${item.p}/rankings/${item.corpus}-${item.ranker}.parquet",
      stages/select_topk.py, stages/selecting.py, ecqa/data/splits.py, ecqa/data/tables.py,
      ecqa/retrieval/topk.py,
      ]
    outs:
      - data/${item.p}/predictions/${item.corpus}-${item.ranker}-topk.parquet

  select_air:
    desc: Select from each ranking with AIR.
    matrix: {p: ["${profile}"], corpus: [gold, silver], ranker: [bm25, dense]}
    cmd: python -m stages.select_air ${item.p} ${item.corpus} ${item.ranker}
    params: [
      "${item.p}.eval.split", "${item.p}.retrieval.air.coverage",
      "${item.p}.retrieval.air.max_picks",
      ]
    deps: [
      "data/${item.p}/tuples.parquet",
      "data/${item.p}/rankings/${item.corpus}-${item.ranker}.parquet",
      "data/${item.p}/corpora/${item.corpus}.parquet", "data/${item.p}/vectors/terms.parquet",
      stages/select_air.py, stages/selecting.py, ecqa/data/splits.py, ecqa/data/tables.py,
      ecqa/data/terms.py, ecqa/retrieval/air.py, ecqa/retrieval/queries.py,
      ecqa/retrieval/vectors.py,
      ]
    outs:
      - data/${item.p}/predictions/${item.corpus}-${item.ranker}-air.parquet

  # ---- The joint retriever, which the paper left as future work

  train_joint_ranker:
    desc: Train a dense ranker with hard negatives, and keep some questions from it.
    matrix: {p: ["${profile}"]}
    cmd: python -m stages.train_ranker ${item.p} joint-ranker
    params: [
      "${item.p}.seed", "${item.p}.precision", "${item.p}.processes", "${item.p}.ranker",
      "${item.p}.joint.ranker",
      ]
    deps: [
      "data/${item.p}/tuples.parquet",
      stages/train_ranker.py, stages/launching.py, stages/resuming.py, ecqa/data/splits.py,
      ecqa/data/tables.py, ecqa/models/checkpoints.py, ecqa/models/device.py, ecqa/models/hub.py,
      ecqa/models/processes.py, ecqa/models/training.py, ecqa/retrieval/encoder.py,
      ecqa/retrieval/queries.py, ecqa/retrieval/training.py, ecqa/retrieval/vectors.py,
      ]
    outs:
      - data/${item.p}/models/joint-ranker
    plots:
      - data/${item.p}/curves/joint-ranker/train.csv: {x: step, y: loss}
      - data/${item.p}/curves/joint-ranker/val.csv: {x: epoch, y: loss}

  encode_joint:
    desc: Encode the corpora with it.
    matrix: {p: ["${profile}"], corpus: [gold, silver]}
    cmd: python -m stages.encode ${item.p} ${item.corpus} joint
    params: ["${item.p}.precision", "${item.p}.processes"]
    deps: [
      "data/${item.p}/models/joint-ranker", "data/${item.p}/corpora/${item.corpus}.parquet",
      stages/encode.py, stages/launching.py, stages/resuming.py, ecqa/data/tables.py,
      ecqa/models/checkpoints.py, ecqa/models/device.py, ecqa/models/hub.py,
      ecqa/models/processes.py, ecqa/models/training.py, ecqa/retrieval/encoder.py,
      ecqa/retrieval/vectors.py,
      ]
    outs:
      - data/${item.p}/vectors/joint-${item.corpus}

  train_reranker:
    desc: Train boosted trees to find the gold among the candidates of those questions.
    matrix: {p: ["${profile}"]}
    cmd: python -m stages.train_reranker ${item.p}
    params: ["${item.p}.seed", "${item.p}.precision", "${item.p}.data.protocol", "${item.p}.joint"]
    deps: [
      "data/${item.p}/questions.parquet", "data/${item.p}/tuples.parquet",
      "data/${item.p}/models/joint-ranker", "data/${item.p}/vectors/joint-gold",
      stages/train_reranker.py, stages/joint.py, ecqa/data/corpora.py, ecqa/data/matching.py,
      ecqa/data/splits.py, ecqa/data/tables.py, ecqa/data/text.py, ecqa/models/checkpoints.py,
      ecqa/models/device.py, ecqa/models/hub.py, ecqa/models/processes.py, ecqa/models/training.py,
      ecqa/retrieval/bm25.py, ecqa/retrieval/dense.py, ecqa/retrieval/encoder.py,
      ecqa/retrieval/joint/agreement.py, ecqa/retrieval/joint/candidates.py,
      ecqa/retrieval/joint/expected_f1.py, ecqa/retrieval/joint/features.py,
      ecqa/retrieval/joint/reranker.py, ecqa/retrieval/queries.py, ecqa/retrieval/ranking.py,
      ecqa/retrieval/training.py, ecqa/retrieval/vectors.py,
      ]
    outs:
      - data/${item.p}/models/reranker

  retrieve_joint:
    desc: Rerank a question's candidates together, and select by expected F1.
    matrix: {p: ["${profile}"], corpus: [gold, silver]}
    cmd: python -m stages.retrieve_joint ${item.p} ${item.corpus}
    params: ["${item.p}.precision", "${item.p}.eval.split", "${item.p}.joint.depth"]
    deps: [
      "data/${item.p}/tuples.parquet", "data/${item.p}/models/joint-ranker",
      "data/${item.p}/models/reranker", "data/${item.p}/vectors/joint-${item.corpus}",
      stages/retrieve_joint.py, stages/joint.py, stages/selecting.py, ecqa/data/matching.py,
      ecqa/data/splits.py, ecqa/data/tables.py, ecqa/data/text.py, ecqa/models/checkpoints.py,
      ecqa/models/device.py, ecqa/models/hub.py, ecqa/models/processes.py, ecqa/retrieval/bm25.py,
      ecqa/retrieval/dense.py, ecqa/retrieval/encoder.py, ecqa/retrieval/joint/agreement.py,
      ecqa/retrieval/joint/candidates.py, ecqa/retrieval/joint/expected_f1.py,
      ecqa/retrieval/joint/features.py, ecqa/retrieval/joint/reranker.py, ecqa/retrieval/queries.py,
      ecqa/retrieval/ranking.py, ecqa/retrieval/vectors.py,
      ]
    outs:
      - data/${item.p}/predictions/${item.corpus}-joint.parquet

  # ---- Property generation, XGP (section 6.1)

  train_lm:
    desc: XGP's first step, a language model of train properties and OMCS facts.
    matrix: {p: ["${profile}"]}
    cmd: python -m stages.train_lm ${item.p}
    params: [
      "${item.p}.seed", "${item.p}.precision", "${item.p}.processes", "${item.p}.generator",
      "${item.p}.lm", "${item.p}.data.protocol",
      ]
    deps: [
      "data/${item.p}/questions.parquet", "data/${item.p}/facts.parquet",
      stages/train_lm.py, stages/launching.py, stages/resuming.py, stages/tuning.py,
      ecqa/data/corpora.py, ecqa/data/matching.py, ecqa/data/splits.py, ecqa/data/tables.py,
      ecqa/data/text.py, ecqa/generation/generator.py, ecqa/generation/loss.py,
      ecqa/generation/packing.py, ecqa/generation/templates.py, ecqa/generation/tuning.py,
      ecqa/models/checkpoints.py, ecqa/models/device.py, ecqa/models/hub.py,
      ecqa/models/processes.py, ecqa/models/training.py,
      ]
    outs:
      - data/${item.p}/models/lm
    plots:
      - data/${item.p}/curves/lm/train.csv: {x: step, y: loss}
      - data/${item.p}/curves/lm/val.csv: {x: epoch, y: loss}

  train_xgp:
    desc: Fine-tune the language model to write the properties of a tuple.
    matrix: {p: ["${profile}"]}
    cmd: python -m stages.train_xgp ${item.p} xgp lm
    params: [
      "${item.p}.seed", "${item.p}.precision", "${item.p}.processes", "${item.p}.generator",
      "${item.p}.xgp",
      ]
    deps: [
      "data/${item.p}/tuples.parquet", "data/${item.p}/models/lm",
      stages/train_xgp.py, stages/launching.py, stages/resuming.py, stages/tuning.py,
      ecqa/data/splits.py, ecqa/data/tables.py, ecqa/generation/generator.py,
      ecqa/generation/loss.py, ecqa/generation/packing.py, ecqa/generation/templates.py,
      ecqa/generation/tuning.py, ecqa/models/checkpoints.py, ecqa/models/device.py,
      ecqa/models/hub.py, ecqa/models/processes.py, ecqa/models/training.py,
      ]
    outs:
      - data/${item.p}/models/xgp
    plots:
      - data/${item.p}/curves/xgp/train.csv: {x: step, y: loss}
      - data/${item.p}/curves/xgp/val.csv: {x: epoch, y: loss}

  train_xgp_w:
    desc: The same without the first step.
    matrix: {p: ["${profile}"]}
    cmd: python -m stages.train_xgp ${item.p} xgp-w
    params: [
      "${item.p}.seed", "${item.p}.precision", "${item.p}.processes", "${item.p}.generator",
      "${item.p}.xgp",
      ]
    deps: [
      "data/${item.p}/tuples.parquet",
      stages/train_xgp.py, stages/launching.py, stages/resuming.py, stages/tuning.py,
      ecqa/data/splits.py, ecqa/data/tables.py, ecqa/generation/generator.py,
      ecqa/generation/loss.py, ecqa/generation/packing.py, ecqa/generation/templates.py,
      ecqa/generation/tuning.py, ecqa/models/checkpoints.py, ecqa/models/device.py,
      ecqa/models/hub.py, ecqa/models/processes.py, ecqa/models/training.py,
      ]
    outs:
      - data/${item.p}/models/xgp-w
    plots:
      - data/${item.p}/curves/xgp-w/train.csv: {x: step, y: loss}
      - data/${item.p}/curves/xgp-w/val.csv: {x: epoch, y: loss}

  decode_xgp:
    desc: Generate properties.
    matrix: {p: ["${profile}"], system: [xgp, xgp-w]}
    cmd: python -m stages.decode_xgp ${item.p} ${item.system}
    params: [
      "${item.p}.precision", "${item.p}.processes", "${item.p}.eval.split",
      "${item.p}.decoding.seeds", "${item.p}.decoding.sampling",
      "${item.p}.decoding.max_property_tokens",
      ]
    deps: [
      "data/${item.p}/tuples.parquet", "data/${item.p}/models/${item.system}",
      stages/decode_xgp.py, stages/generating.py, stages/launching.py, stages/resuming.py,
      ecqa/data/splits.py, ecqa/data/tables.py, ecqa/data/text.py, ecqa/generation/decoding.py,
      ecqa/generation/generator.py, ecqa/generation/predictions.py, ecqa/generation/sampling.py,
      ecqa/generation/templates.py, ecqa/models/checkpoints.py, ecqa/models/device.py,
      ecqa/models/hub.py, ecqa/models/processes.py, ecqa/models/training.py,
      ]
    outs:
      - data/${item.p}/predictions/${item.system}.parquet

  # ---- Free-flow generation, XGF (section 6.2)

  train_xgf_i:
    desc: Fine-tune on question, choices and answer.
    matrix: {p: ["${profile}"]}
    cmd: python -m stages.train_xgf ${item.p} xgf-i
    params: [
      "${item.p}.seed", "${item.p}.precision", "${item.p}.processes", "${item.p}.generator",
      "${item.p}.xgf",
      ]
    deps: [
      "data/${item.p}/free_flow.parquet",
      stages/train_xgf.py, stages/free_flow.py, stages/launching.py, stages/resuming.py,
      stages/tuning.py, ecqa/data/splits.py, ecqa/data/tables.py, ecqa/generation/generator.py,
      ecqa/generation/loss.py, ecqa/generation/packing.py, ecqa/generation/templates.py,
      ecqa/generation/tuning.py, ecqa/models/checkpoints.py, ecqa/models/device.py,
      ecqa/models/hub.py, ecqa/models/processes.py, ecqa/models/training.py,
      ]
    outs:
      - data/${item.p}/models/xgf-i
    plots:
      - data/${item.p}/curves/xgf-i/train.csv: {x: step, y: loss}
      - data/${item.p}/curves/xgf-i/val.csv: {x: epoch, y: loss}

  decode_xgf_i:
    desc: Write XGF-I's paragraphs.
    matrix: {p: ["${profile}"]}
    cmd: python -m stages.decode_xgf ${item.p} xgf-i
    params: [
      "${item.p}.precision", "${item.p}.processes", "${item.p}.eval.split",
      "${item.p}.decoding.seeds", "${item.p}.decoding.sampling",
      "${item.p}.decoding.max_free_flow_tokens",
      ]
    deps: [
      "data/${item.p}/free_flow.parquet", "data/${item.p}/models/xgf-i",
      stages/decode_xgf.py, stages/free_flow.py, stages/generating.py, stages/launching.py,
      stages/resuming.py, ecqa/data/splits.py, ecqa/data/tables.py, ecqa/data/text.py,
      ecqa/generation/decoding.py, ecqa/generation/generator.py, ecqa/generation/predictions.py,
      ecqa/generation/sampling.py, ecqa/generation/templates.py, ecqa/models/checkpoints.py,
      ecqa/models/device.py, ecqa/models/hub.py, ecqa/models/processes.py, ecqa/models/training.py,
      ]
    outs:
      - data/${item.p}/predictions/xgf-i.parquet

  train_xgf_ii_gold:
    desc: XGF-II's first step, with the gold properties in the prompt.
    matrix: {p: ["${profile}"]}
    cmd: python -m stages.train_xgf ${item.p} xgf-ii-gold
    params: [
      "${item.p}.seed", "${item.p}.precision", "${item.p}.processes", "${item.p}.generator",
      "${item.p}.xgf",
      ]
    deps: [
      "data/${item.p}/free_flow.parquet", "data/${item.p}/tuples.parquet",
      stages/train_xgf.py, stages/free_flow.py, stages/launching.py, stages/resuming.py,
      stages/tuning.py, ecqa/data/splits.py, ecqa/data/tables.py, ecqa/generation/generator.py,
      ecqa/generation/loss.py, ecqa/generation/packing.py, ecqa/generation/templates.py,
      ecqa/generation/tuning.py, ecqa/models/checkpoints.py, ecqa/models/device.py,
      ecqa/models/hub.py, ecqa/models/processes.py, ecqa/models/training.py,
      ]
    outs:
      - data/${item.p}/models/xgf-ii-gold
    plots:
      - data/${item.p}/curves/xgf-ii-gold/train.csv: {x: step, y: loss}
      - data/${item.p}/curves/xgf-ii-gold/val.csv: {x: epoch, y: loss}

  decode_xgp_for_training:
    desc: Generate properties for train and val questions.
    matrix: {p: ["${profile}"]}
    cmd: python -m stages.decode_xgp_for_training ${item.p}
    params: [
      "${item.p}.seed", "${item.p}.precision", "${item.p}.processes", "${item.p}.xgf_ii",
      "${item.p}.generator.val_questions", "${item.p}.decoding.sampling",
      "${item.p}.decoding.max_property_tokens",
      ]
    deps: [
      "data/${item.p}/tuples.parquet", "data/${item.p}/models/xgp",
      stages/decode_xgp_for_training.py, stages/generating.py, stages/launching.py,
      stages/resuming.py, ecqa/data/splits.py, ecqa/data/tables.py, ecqa/data/text.py,
      ecqa/generation/decoding.py, ecqa/generation/generator.py, ecqa/generation/predictions.py,
      ecqa/generation/sampling.py, ecqa/generation/templates.py, ecqa/models/checkpoints.py,
      ecqa/models/device.py, ecqa/models/hub.py, ecqa/models/processes.py, ecqa/models/training.py,
      ]
    outs:
      - data/${item.p}/xgp_for_training.parquet

  train_xgf_ii:
    desc: XGF-II's second step, with XGP's properties in the prompt.
    matrix: {p: ["${profile}"]}
    cmd: python -m stages.train_xgf ${item.p} xgf-ii
    params: [
      "${item.p}.seed", "${item.p}.precision", "${item.p}.processes", "${item.p}.generator",
      "${item.p}.xgf", "${item.p}.xgf_ii",
      ]
    deps: [
      "data/${item.p}/free_flow.parquet", "data/${item.p}/xgp_for_training.parquet",
      "data/${item.p}/models/xgf-ii-gold",
      stages/train_xgf.py, stages/free_flow.py, stages/launching.py, stages/resuming.py,
      stages/tuning.py, ecqa/data/splits.py, ecqa/data/tables.py, ecqa/generation/generator.py,
      ecqa/generation/loss.py, ecqa/generation/packing.py, ecqa/generation/templates.py,
      ecqa/generation/tuning.py, ecqa/models/checkpoints.py, ecqa/models/device.py,
      ecqa/models/hub.py, ecqa/models/processes.py, ecqa/models/training.py,
      ]
    outs:
      - data/${item.p}/models/xgf-ii
    plots:
      - data/${item.p}/curves/xgf-ii/train.csv: {x: step, y: loss}
      - data/${item.p}/curves/xgf-ii/val.csv: {x: epoch, y: loss}

  decode_xgf_ii:
    desc: Write XGF-II's paragraphs from XGP's properties.
    matrix: {p: ["${profile}"]}
    cmd: python -m stages.decode_xgf ${item.p} xgf-ii xgp
    params: [
      "${item.p}.precision", "${item.p}.processes", "${item.p}.eval.split",
      "${item.p}.decoding.seeds", "${item.p}.decoding.sampling",
      "${item.p}.decoding.max_free_flow_tokens",
      ]
    deps: [
      "data/${item.p}/free_flow.parquet", "data/${item.p}/models/xgf-ii",
      "data/${item.p}/predictions/xgp.parquet",
      stages/decode_xgf.py, stages/free_flow.py, stages/generating.py, stages/launching.py,
      stages/resuming.py, ecqa/data/splits.py, ecqa/data/tables.py, ecqa/data/text.py,
      ecqa/generation/decoding.py, ecqa/generation/generator.py, ecqa/generation/predictions.py,
      ecqa/generation/sampling.py, ecqa/generation/templates.py, ecqa/models/checkpoints.py,
      ecqa/models/device.py, ecqa/models/hub.py, ecqa/models/processes.py, ecqa/models/training.py,
      ]
    outs:
      - data/${item.p}/predictions/xgf-ii.parquet

  # ---- The linked generators: a retrieved definition, and a generated link to the question

  collect_definitions:
    desc: Collect the clauses of train properties that define something.
    matrix: {p: ["${profile}"]}
    cmd: python -m stages.collect_definitions ${item.p}
    deps: [
      "data/${item.p}/questions.parquet",
      stages/collect_definitions.py, ecqa/data/clauses.py, ecqa/data/matching.py,
      ecqa/data/splits.py, ecqa/data/tables.py, ecqa/data/terms.py, ecqa/data/text.py,
      ecqa/retrieval/definitions.py,
      ]
    outs:
      - data/${item.p}/models/definitions.parquet

  train_linker:
    desc: Fine-tune a generator on the sentences that link a choice to its question.
    matrix: {p: ["${profile}"]}
    cmd: python -m stages.train_linker ${item.p}
    params: ["${item.p}.seed", "${item.p}.precision", "${item.p}.processes", "${item.p}.linker"]
    deps: [
      "data/${item.p}/questions.parquet",
      stages/train_linker.py, stages/launching.py, stages/resuming.py, stages/tuning.py,
      ecqa/data/clauses.py, ecqa/data/splits.py, ecqa/data/tables.py, ecqa/data/terms.py,
      ecqa/data/text.py, ecqa/generation/generator.py, ecqa/generation/linked/examples.py,
      ecqa/generation/linked/links.py, ecqa/generation/loss.py, ecqa/generation/packing.py,
      ecqa/generation/templates.py, ecqa/generation/tuning.py, ecqa/models/checkpoints.py,
      ecqa/models/device.py, ecqa/models/hub.py, ecqa/models/processes.py, ecqa/models/training.py,
      ]
    outs:
      - data/${item.p}/models/linker
    plots:
      - data/${item.p}/curves/linker/train.csv: {x: step, y: loss}
      - data/${item.p}/curves/linker/val.csv: {x: epoch, y: loss}

  decode_links:
    desc: Write a link for each choice, greedily.
    matrix: {p: ["${profile}"]}
    cmd: python -m stages.decode_links ${item.p}
    params: [
      "${item.p}.precision", "${item.p}.processes", "${item.p}.eval.split", "${item.p}.links",
      ]
    deps: [
      "data/${item.p}/questions.parquet", "data/${item.p}/models/linker",
      stages/decode_links.py, stages/generating.py, stages/launching.py, stages/resuming.py,
      ecqa/data/clauses.py, ecqa/data/splits.py, ecqa/data/tables.py, ecqa/data/terms.py,
      ecqa/data/text.py, ecqa/generation/decoding.py, ecqa/generation/generator.py,
      ecqa/generation/linked/examples.py, ecqa/generation/linked/links.py,
      ecqa/generation/predictions.py, ecqa/generation/sampling.py, ecqa/generation/templates.py,
      ecqa/models/checkpoints.py, ecqa/models/device.py, ecqa/models/hub.py,
      ecqa/models/processes.py, ecqa/models/training.py,
      ]
    outs:
      - data/${item.p}/links.parquet

  compose_linked:
    desc: Add a definition to each link, and join them into a paragraph.
    matrix: {p: ["${profile}"]}
    cmd: python -m stages.compose_linked ${item.p}
    params: ["${item.p}.eval.split", "${item.p}.definitions"]
    deps: [
      "data/${item.p}/questions.parquet", "data/${item.p}/links.parquet",
      "data/${item.p}/models/definitions.parquet",
      stages/compose_linked.py, ecqa/data/clauses.py, ecqa/data/matching.py, ecqa/data/splits.py,
      ecqa/data/tables.py, ecqa/data/terms.py, ecqa/data/text.py, ecqa/generation/linked/links.py,
      ecqa/generation/linked/paragraph.py, ecqa/retrieval/definitions.py,
      ]
    outs:
      - data/${item.p}/predictions/xgp-linked.parquet
      - data/${item.p}/predictions/xgf-linked.parquet

  # ---- Do explanations help to answer?

  train_answerer:
    desc: Train a model to answer, without explanations, with them, or with retrieved facts.
    matrix: {p: ["${profile}"], system: [answer-plain, answer-taught, answer-facts]}
    cmd: python -m stages.train_answerer ${item.p} ${item.system}
    params: ["${item.p}.seed", "${item.p}.precision", "${item.p}.processes", "${item.p}.answerer"]
    deps: [
      "data/${item.p}/questions.parquet", "data/${item.p}/facts.parquet",
      stages/train_answerer.py, stages/answering.py, stages/launching.py, stages/resuming.py,
      ecqa/answering/answerer.py, ecqa/answering/answers.py, ecqa/answering/facts.py,
      ecqa/answering/lessons.py, ecqa/data/clauses.py, ecqa/data/corpora.py, ecqa/data/matching.py,
      ecqa/data/splits.py, ecqa/data/tables.py, ecqa/data/terms.py, ecqa/data/text.py,
      ecqa/models/checkpoints.py, ecqa/models/device.py, ecqa/models/hub.py,
      ecqa/models/processes.py, ecqa/models/training.py,
      ]
    outs:
      - data/${item.p}/models/${item.system}
    plots:
      - data/${item.p}/curves/${item.system}/train.csv: {x: step, y: loss}
      - data/${item.p}/curves/${item.system}/val.csv: {x: epoch, y: loss}

  answer:
    desc: Answer each question, without its key or its annotations.
    matrix: {p: ["${profile}"]}
    cmd: python -m stages.answer ${item.p}
    params: ["${item.p}.precision", "${item.p}.eval.split"]
    deps: [
      "data/${item.p}/questions.parquet", "data/${item.p}/facts.parquet",
      "data/${item.p}/models/answer-plain", "data/${item.p}/models/answer-taught",
      "data/${item.p}/models/answer-facts",
      stages/answer.py, stages/answering.py, ecqa/answering/answerer.py, ecqa/answering/answers.py,
      ecqa/answering/facts.py, ecqa/answering/lessons.py, ecqa/data/clauses.py,
      ecqa/data/corpora.py, ecqa/data/matching.py, ecqa/data/splits.py, ecqa/data/tables.py,
      ecqa/data/terms.py, ecqa/data/text.py, ecqa/models/checkpoints.py, ecqa/models/device.py,
      ecqa/models/hub.py, ecqa/models/processes.py, ecqa/models/training.py,
      ]
    outs:
      - data/${item.p}/answers.parquet

  # ---- Controls

  write_controls:
    desc: Write the controls that need no model.
    matrix: {p: ["${profile}"]}
    cmd: python -m stages.write_controls ${item.p}
    params: ["${item.p}.eval.split"]
    deps: [
      "data/${item.p}/tuples.parquet", ecqa/scoring/novel_terms.tsv,
      stages/write_controls.py, ecqa/data/files.py, ecqa/data/items.py, ecqa/data/joined.py,
      ecqa/data/limits.py, ecqa/data/lines.py, ecqa/data/matching.py, ecqa/data/official.py,
      ecqa/data/questions.py, ecqa/data/records.py, ecqa/data/splits.py, ecqa/data/tables.py,
      ecqa/data/terms.py, ecqa/data/text.py, ecqa/scoring/controls.py, ecqa/scoring/novel_terms.py,
      ecqa/scoring/rows.py,
      ]
    outs:
      - data/${item.p}/predictions/control-echo.parquet
      - data/${item.p}/predictions/control-vacuous.parquet
      - data/${item.p}/predictions/control-other-gold.parquet
      - data/${item.p}/predictions/control-flipped.parquet
      - data/${item.p}/predictions/control-common-words.parquet
      - data/${item.p}/predictions/control-padded-echo.parquet
      - data/${item.p}/predictions/control-echo-free-flow.parquet
      - data/${item.p}/predictions/control-padded-echo-free-flow.parquet

  decode_untuned:
    desc: Let the pretrained model write paragraphs, untuned.
    matrix: {p: ["${profile}"]}
    cmd: python -m stages.decode_untuned ${item.p}
    params: [
      "${item.p}.precision", "${item.p}.processes", "${item.p}.eval.split",
      "${item.p}.decoding.seeds", "${item.p}.decoding.sampling", "${item.p}.generator.model",
      "${item.p}.controls", "${item.p}.decoding.max_free_flow_tokens",
      ]
    deps: [
      "data/${item.p}/free_flow.parquet",
      stages/decode_untuned.py, stages/generating.py, stages/launching.py, stages/resuming.py,
      ecqa/data/splits.py, ecqa/data/tables.py, ecqa/data/text.py, ecqa/generation/decoding.py,
      ecqa/generation/generator.py, ecqa/generation/predictions.py, ecqa/generation/sampling.py,
      ecqa/generation/templates.py, ecqa/models/checkpoints.py, ecqa/models/device.py,
      ecqa/models/hub.py, ecqa/models/processes.py, ecqa/models/training.py,
      ]
    outs:
      - data/${item.p}/predictions/control-untuned-free-flow.parquet

  # ---- Scores (section 5.3)

  score_exact:
    desc: Score retrieval from the gold corpus.
    matrix:
      p: ["${profile}"]
      system: [gold-bm25-topk, gold-bm25-air, gold-dense-topk, gold-dense-air, gold-joint]
    cmd: python -m stages.score ${item.p} ${item.system}
    params: ["${item.p}.eval.split", "${item.p}.data.protocol", "${item.p}.score.metrics"]
    deps: [
      "data/${item.p}/tuples.parquet", "data/${item.p}/predictions/${item.system}.parquet",
      stages/score.py, stages/free_flow.py, stages/scoring.py, ecqa/data, ecqa/models/device.py,
      ecqa/models/hub.py, ecqa/report/metrics_file.py, ecqa/scoring,
      ]
    outs:
      - data/${item.p}/scores/${item.system}.json

  score:
    desc: Score the other systems, and the echo controls, by similarity.
    matrix:
      p: ["${profile}"]
      system: [silver-bm25-topk, silver-bm25-air, silver-dense-topk, silver-dense-air,
        silver-joint, xgp, xgp-w, xgp-linked, xgf-i, xgf-ii, xgf-linked, control-echo,
        control-echo-free-flow]
    cmd: python -m stages.score ${item.p} ${item.system}
    params: [
      "${item.p}.eval.split", "${item.p}.data.protocol", "${item.p}.precision", "${item.p}.score",
      ]
    deps: [
      "data/${item.p}/tuples.parquet", "data/${item.p}/free_flow.parquet",
      "data/${item.p}/predictions/${item.system}.parquet",
      stages/score.py, stages/free_flow.py, stages/scoring.py, ecqa/data, ecqa/models/device.py,
      ecqa/models/hub.py, ecqa/report/metrics_file.py, ecqa/scoring,
      ]
    outs:
      - data/${item.p}/scores/${item.system}.json

  score_controls:
    desc: Score the other controls, on a part of the split.
    matrix: {p: ["${profile}"]}
    cmd: python -m stages.score_controls ${item.p} vacuous other-gold flipped common-words
      padded-echo padded-echo-free-flow untuned-free-flow
    params: [
      "${item.p}.eval.split", "${item.p}.data.protocol", "${item.p}.precision", "${item.p}.score",
      "${item.p}.controls",
      ]
    deps: [
      "data/${item.p}/tuples.parquet", "data/${item.p}/free_flow.parquet",
      "data/${item.p}/predictions/control-vacuous.parquet",
      "data/${item.p}/predictions/control-other-gold.parquet",
      "data/${item.p}/predictions/control-flipped.parquet",
      "data/${item.p}/predictions/control-common-words.parquet",
      "data/${item.p}/predictions/control-padded-echo.parquet",
      "data/${item.p}/predictions/control-padded-echo-free-flow.parquet",
      "data/${item.p}/predictions/control-untuned-free-flow.parquet",
      stages/score_controls.py,
      stages/score.py, stages/free_flow.py, stages/scoring.py, ecqa/data, ecqa/models/device.py,
      ecqa/models/hub.py, ecqa/report/metrics_file.py, ecqa/scoring,
      ]
    outs:
      - data/${item.p}/scores/control-vacuous.json
      - data/${item.p}/scores/control-other-gold.json
      - data/${item.p}/scores/control-flipped.json
      - data/${item.p}/scores/control-common-words.json
      - data/${item.p}/scores/control-padded-echo.json
      - data/${item.p}/scores/control-padded-echo-free-flow.json
      - data/${item.p}/scores/control-untuned-free-flow.json

  score_answers:
    desc: Give each answerer's accuracy.
    matrix: {p: ["${profile}"]}
    cmd: python -m stages.score_answers ${item.p}
    params: ["${item.p}.eval.split"]
    deps: [
      "data/${item.p}/tuples.parquet", "data/${item.p}/answers.parquet",
      stages/score_answers.py, ecqa/answering/answers.py, ecqa/data/splits.py, ecqa/data/tables.py,
      ecqa/scoring/statistics.py,
      ]
    outs:
      - data/${item.p}/scores/answer-plain.json
      - data/${item.p}/scores/answer-taught.json
      - data/${item.p}/scores/answer-facts.json

  publish_scores:
    desc: Put the scores into metrics/. Persisting keeps test results through a run on val.
    matrix: {p: ["${profile}"]}
    cmd: python -m stages.publish_scores ${item.p}
    params: ["${item.p}.eval.split"]
    deps: [
      "data/${item.p}/scores", "data/${item.p}/raw", "data/${item.p}/facts.parquet",
      "data/${item.p}/dropped", "data/${item.p}/analysis.json",
      stages/publish_scores.py, ecqa/data, ecqa/models/device.py, ecqa/models/hub.py,
      ecqa/report/markdown.py, ecqa/scoring,
      ]
    outs:
      - metrics/${item.p}: {cache: false, persist: true}

  # ---- For readers

  describe_systems:
    desc: Tell `ecqa explain` what was trained, and how it decodes.
    matrix: {p: ["${profile}"]}
    cmd: python -m stages.describe_systems ${item.p}
    params: [
      "${item.p}.precision", "${item.p}.data.protocol", "${item.p}.retrieval", "${item.p}.decoding",
      "${item.p}.joint.depth", "${item.p}.links", "${item.p}.definitions",
      ]
    deps: [
      "data/${item.p}/raw", "data/${item.p}/curves",
      stages/describe_systems.py, ecqa/data/files.py, ecqa/data/text.py,
      ecqa/explaining/manifest.py,
      ]
    outs:
      - data/${item.p}/explainer.json

  write_report:
    desc: Write the report, as one HTML page and as Markdown tables.
    matrix: {p: ["${profile}"]}
    cmd: python -m stages.write_report ${item.p}
    params: [
      "${item.p}.eval.split", "${item.p}.data.protocol", "${item.p}.precision", "${item.p}.score",
      "${item.p}.ranker.model", "${item.p}.generator.model", "${item.p}.retrieval.air.vectors",
      "${item.p}.linker.generator.model",
      ]
    deps: [
      "data/${item.p}/questions.parquet", "data/${item.p}/tuples.parquet",
      "data/${item.p}/free_flow.parquet", "data/${item.p}/analysis.json", "data/${item.p}/curves",
      "data/${item.p}/rankings", "data/${item.p}/predictions", "metrics/${item.p}",
      stages/write_report.py, stages/free_flow.py, stages/scoring.py, ecqa/answering/answers.py,
      ecqa/data, ecqa/models/device.py, ecqa/models/hub.py, ecqa/report/browser.py,
      ecqa/report/curves.py, ecqa/report/markdown.py, ecqa/report/page.py, ecqa/report/paper.py,
      ecqa/report/plots.py, ecqa/report/report.css, ecqa/report/report.html, ecqa/report/report.js,
      ecqa/report/tables.py, ecqa/scoring,
      ]
    outs:
      - data/${item.p}/report
