# The method, from top to bottom. docs/pipeline.md explains it.
#
# `p` is the chosen profile. As a matrix value it becomes part of each stage's name (`ingest@cpu`),
# so dvc.lock keeps every profile. A stage's first dep is the fingerprint of its code and models, and
# it can read no parameter but those that it lists.

metrics: [metrics]

stages:
  fingerprint:  # Digest each stage's code, libraries and models, and check the parameters.
    matrix: {p: ["${profile}"]}
    cmd: python -m stages fingerprint ${item.p}
    always_changed: true
    outs: ["data/${item.p}/code", "data/${item.p}/stages.json", "data/${item.p}/explainer.json": {persist: true}]
  check_models:  # Load each pretrained model, and hold our fast paths to its library's results.
    matrix: {p: ["${profile}"]}
    cmd: python -m stages check_models ${item.p}
    params: ["${item.p}.ranker.model", "${item.p}.ranker.max_tokens", "${item.p}.retrieval.air.vectors",
      "${item.p}.generator.model", "${item.p}.generator.frozen_layers", "${item.p}.decoding.max_property_tokens",
      "${item.p}.decoding.max_free_flow_tokens", "${item.p}.linker.generator.model",
      "${item.p}.linker.generator.frozen_layers", "${item.p}.links.max_tokens", "${item.p}.answerer.model",
      "${item.p}.prompted.model", "${item.p}.prompted.server"]
    deps: ["data/${item.p}/code/check_models"]
  check_metrics:  # Make sure that every metric can run.
    matrix: {p: ["${profile}"]}
    cmd: python -m stages check_metrics ${item.p}
    params: ["${item.p}.score.metrics", "${item.p}.score.precision", "${item.p}.score.sts_model"]
    deps: ["data/${item.p}/code/check_metrics"]

  # ---- Data (paper, sections 4 and 5.1)
  fetch:  # Copy or download the input files.
    matrix: {p: ["${profile}"]}
    cmd: python -m stages fetch ${item.p}
    params: ["${item.p}.data.source"]
    deps: ["data/${item.p}/code/fetch"]
    outs: ["data/${item.p}/raw"]
  ingest:  # Join CommonsenseQA with ECQA and split it, and read the facts.
    matrix: {p: ["${profile}"]}
    cmd: python -m stages ingest ${item.p}
    params: ["${item.p}.data.protocol", "${item.p}.data.split_seed", "${item.p}.data.train_questions"]
    deps: ["data/${item.p}/code/ingest", "data/${item.p}/raw", "data/official.yaml"]
    outs: ["data/${item.p}/questions.parquet", "data/${item.p}/facts.parquet", "data/${item.p}/provenance.json",
      "data/${item.p}/dropped/ingest.json"]
  match:  # Clean the annotations and stem-match them to choices.
    matrix: {p: ["${profile}"]}
    cmd: python -m stages match ${item.p}
    params: ["${item.p}.data.protocol"]
    deps: ["data/${item.p}/code/match", "data/${item.p}/questions.parquet"]
    outs: ["data/${item.p}/tuples.parquet", "data/${item.p}/free_flow.parquet", "data/${item.p}/dropped/match.json"]
  ask:  # List the evaluated questions without their annotations. Systems get these alone.
    matrix: {p: ["${profile}"]}
    cmd: python -m stages ask ${item.p}
    params: ["${item.p}.eval"]
    deps: ["data/${item.p}/code/ask", "data/${item.p}/questions.parquet"]
    outs: ["data/${item.p}/asked.parquet"]
  analyse:  # Describe the data set (Tables 3, 4 and 19, Figures 1 and 2).
    matrix: {p: ["${profile}"]}
    cmd: python -m stages analyse ${item.p}
    params: ["${item.p}.data.split_seed"]
    deps: ["data/${item.p}/code/analyse", "data/${item.p}/raw"]
    outs: ["data/${item.p}/analysis.json"]

  # ---- Retrieval, XR (section 5)
  build_corpora:  # Build the gold and silver corpora.
    matrix: {p: ["${profile}"]}
    cmd: python -m stages build_corpora ${item.p}
    params: ["${item.p}.data.protocol", "${item.p}.eval.split"]
    deps: ["data/${item.p}/code/build_corpora", "data/${item.p}/questions.parquet", "data/${item.p}/facts.parquet"]
    outs: ["data/${item.p}/corpora/gold.parquet", "data/${item.p}/corpora/silver.parquet",
      "data/${item.p}/corpora/joint-gold.parquet", "data/${item.p}/corpora/joint-silver.parquet"]
  prepare_rankers:  # Pair queries with their gold, and keep some questions from the joint ranker.
    matrix: {p: ["${profile}"]}
    cmd: python -m stages prepare_rankers ${item.p}
    params: ["${item.p}.seed", "${item.p}.data.protocol", "${item.p}.joint.ranker.held_out"]
    deps: ["data/${item.p}/code/prepare_rankers", "data/${item.p}/questions.parquet", "data/${item.p}/tuples.parquet"]
    outs: ["data/${item.p}/examples/rankers", "data/${item.p}/corpora/joint-held-out.parquet"]
  train_ranker:  # Train the dense ranker with the MNR loss, and keep the best epoch on val.
    matrix: {p: ["${profile}"]}
    cmd: python -m stages train_ranker ${item.p} ranker
    params: ["${item.p}.seed", "${item.p}.precision", "${item.p}.processes", "${item.p}.ranker"]
    deps: ["data/${item.p}/code/train_ranker", "data/${item.p}/examples/rankers/ranker.parquet"]
    outs: ["data/${item.p}/models/ranker"]
    plots: ["data/${item.p}/curves/ranker": {x: step, y: loss}]
  encode:  # Encode each corpus.
    matrix: {p: ["${profile}"], corpus: [gold, silver]}
    cmd: python -m stages encode ${item.p} ranker ${item.corpus}
    params: ["${item.p}.precision", "${item.p}.processes"]
    deps: ["data/${item.p}/code/encode", "data/${item.p}/models/ranker",
      "data/${item.p}/corpora/${item.corpus}.parquet"]
    outs: ["data/${item.p}/vectors/${item.corpus}"]
  rank_dense:  # Rank each corpus by cosine.
    matrix: {p: ["${profile}"], corpus: [gold, silver]}
    cmd: python -m stages predict ${item.p} dense ${item.corpus}-dense
    params: ["${item.p}.precision", "${item.p}.data.protocol", "${item.p}.retrieval.depth"]
    deps: ["data/${item.p}/code/dense", "data/${item.p}/asked.parquet", "data/${item.p}/models/ranker",
      "data/${item.p}/vectors/${item.corpus}"]
    outs: ["data/${item.p}/rankings/${item.corpus}-dense.parquet"]
  rank_bm25:  # Rank each corpus with BM25.
    matrix: {p: ["${profile}"], corpus: [gold, silver]}
    cmd: python -m stages predict ${item.p} bm25 ${item.corpus}-bm25
    params: ["${item.p}.data.protocol", "${item.p}.retrieval.depth"]
    deps: ["data/${item.p}/code/bm25", "data/${item.p}/asked.parquet", "data/${item.p}/corpora/${item.corpus}.parquet"]
    outs: ["data/${item.p}/rankings/${item.corpus}-bm25.parquet"]
  select_topk:  # Select the top k of each ranking.
    matrix: {p: ["${profile}"], corpus: [gold, silver], ranker: [bm25, dense]}
    cmd: python -m stages predict ${item.p} topk ${item.corpus}-${item.ranker}-topk
    params: ["${item.p}.data.protocol", "${item.p}.retrieval.topk"]
    deps: ["data/${item.p}/code/topk", "data/${item.p}/asked.parquet",
      "data/${item.p}/rankings/${item.corpus}-${item.ranker}.parquet"]
    outs: ["data/${item.p}/predictions/${item.corpus}-${item.ranker}-topk.parquet"]
  embed_terms:  # Give AIR a vector for each term.
    matrix: {p: ["${profile}"]}
    cmd: python -m stages embed_terms ${item.p}
    params: ["${item.p}.precision", "${item.p}.data.protocol", "${item.p}.retrieval.air.vectors"]
    deps: ["data/${item.p}/code/embed_terms", "data/${item.p}/asked.parquet", "data/${item.p}/corpora/gold.parquet",
      "data/${item.p}/corpora/silver.parquet"]
    outs: ["data/${item.p}/vectors/terms.parquet"]
  select_air:  # Select from each ranking with AIR.
    matrix: {p: ["${profile}"], corpus: [gold, silver], ranker: [bm25, dense]}
    cmd: python -m stages predict ${item.p} air ${item.corpus}-${item.ranker}-air
    params: ["${item.p}.precision", "${item.p}.data.protocol", "${item.p}.retrieval.air"]
    deps: ["data/${item.p}/code/air", "data/${item.p}/asked.parquet",
      "data/${item.p}/rankings/${item.corpus}-${item.ranker}.parquet", "data/${item.p}/corpora/${item.corpus}.parquet",
      "data/${item.p}/vectors/terms.parquet"]
    outs: ["data/${item.p}/predictions/${item.corpus}-${item.ranker}-air.parquet"]

  # ---- The joint retriever, which the paper left as future work
  train_joint_ranker:  # Train a dense ranker with hard negatives.
    matrix: {p: ["${profile}"]}
    cmd: python -m stages train_ranker ${item.p} joint-ranker
    params: ["${item.p}.seed", "${item.p}.precision", "${item.p}.processes", "${item.p}.ranker",
      "${item.p}.joint.ranker.same_choice"]
    deps: ["data/${item.p}/code/train_ranker", "data/${item.p}/examples/rankers/joint-ranker.parquet"]
    outs: ["data/${item.p}/models/joint-ranker"]
    plots: ["data/${item.p}/curves/joint-ranker": {x: step, y: loss}]
  encode_joint:  # Encode each corpus with it, and the questions that it never saw.
    matrix: {p: ["${profile}"], corpus: [gold, silver, held-out]}
    cmd: python -m stages encode ${item.p} joint-ranker joint-${item.corpus}
    params: ["${item.p}.precision", "${item.p}.processes"]
    deps: ["data/${item.p}/code/encode", "data/${item.p}/models/joint-ranker",
      "data/${item.p}/corpora/joint-${item.corpus}.parquet"]
    outs: ["data/${item.p}/vectors/joint-${item.corpus}"]
  train_reranker:  # Train boosted trees to find the gold among those questions' candidates.
    matrix: {p: ["${profile}"]}
    cmd: python -m stages train_reranker ${item.p}
    params: ["${item.p}.seed", "${item.p}.joint.depth", "${item.p}.joint.reranker"]
    deps: ["data/${item.p}/code/train_reranker", "data/${item.p}/examples/rankers", "data/${item.p}/vectors/joint-gold",
      "data/${item.p}/vectors/joint-held-out"]
    outs: ["data/${item.p}/models/reranker"]
  retrieve_joint:  # Rerank a question's candidates together, and select by expected F1.
    matrix: {p: ["${profile}"], corpus: [gold, silver]}
    cmd: python -m stages predict ${item.p} joint ${item.corpus}-joint
    params: ["${item.p}.precision", "${item.p}.data.protocol", "${item.p}.joint.depth"]
    deps: ["data/${item.p}/code/joint", "data/${item.p}/asked.parquet", "data/${item.p}/models/joint-ranker",
      "data/${item.p}/models/reranker", "data/${item.p}/vectors/joint-${item.corpus}"]
    outs: ["data/${item.p}/predictions/${item.corpus}-joint.parquet"]

  # ---- Property generation, XGP (section 6.1)
  prepare_generators:  # Fill the templates of XGP and XGF.
    matrix: {p: ["${profile}"]}
    cmd: python -m stages prepare_generators ${item.p}
    params: ["${item.p}.seed", "${item.p}.data.protocol", "${item.p}.generator.val_questions", "${item.p}.lm.max_facts"]
    deps: ["data/${item.p}/code/prepare_generators", "data/${item.p}/questions.parquet", "data/${item.p}/facts.parquet",
      "data/${item.p}/tuples.parquet", "data/${item.p}/free_flow.parquet"]
    outs: ["data/${item.p}/examples/generators"]
  train_lm:  # XGP's first step, a language model of train properties and OMCS facts.
    matrix: {p: ["${profile}"]}
    cmd: python -m stages train_generator ${item.p} lm lm
    params: ["${item.p}.seed", "${item.p}.precision", "${item.p}.processes", "${item.p}.generator", "${item.p}.lm"]
    deps: ["data/${item.p}/code/train_generator", "data/${item.p}/examples/generators/lm.parquet"]
    outs: ["data/${item.p}/models/lm"]
    plots: ["data/${item.p}/curves/lm": {x: step, y: loss}]
  train_xgp:  # Fine-tune the language model to write the properties of a tuple.
    matrix: {p: ["${profile}"]}
    cmd: python -m stages train_generator ${item.p} xgp xgp
    params: ["${item.p}.seed", "${item.p}.precision", "${item.p}.processes", "${item.p}.generator", "${item.p}.xgp"]
    deps: ["data/${item.p}/code/train_generator", "data/${item.p}/examples/generators/xgp.parquet",
      "data/${item.p}/models/lm"]
    outs: ["data/${item.p}/models/xgp"]
    plots: ["data/${item.p}/curves/xgp": {x: step, y: loss}]
  train_xgp_w:  # The same without the first step.
    matrix: {p: ["${profile}"]}
    cmd: python -m stages train_generator ${item.p} xgp-w xgp
    params: ["${item.p}.seed", "${item.p}.precision", "${item.p}.processes", "${item.p}.generator", "${item.p}.xgp"]
    deps: ["data/${item.p}/code/train_generator", "data/${item.p}/examples/generators/xgp.parquet"]
    outs: ["data/${item.p}/models/xgp-w"]
    plots: ["data/${item.p}/curves/xgp-w": {x: step, y: loss}]
  decode_xgp:  # Generate properties.
    matrix: {p: ["${profile}"], system: [xgp, xgp-w]}
    cmd: python -m stages predict ${item.p} xgp ${item.system}
    params: ["${item.p}.precision", "${item.p}.processes", "${item.p}.data.protocol", "${item.p}.decoding.seeds",
      "${item.p}.decoding.sampling", "${item.p}.decoding.max_property_tokens"]
    deps: ["data/${item.p}/code/xgp", "data/${item.p}/asked.parquet", "data/${item.p}/models/${item.system}"]
    outs: ["data/${item.p}/predictions/${item.system}.parquet"]

  # ---- Free-flow generation, XGF (section 6.2)
  train_xgf:  # Train XGF-I, and XGF-II's first step, which has the gold properties in its prompt.
    matrix: {p: ["${profile}"], model: [xgf-i, xgf-ii-gold]}
    cmd: python -m stages train_generator ${item.p} ${item.model} xgf
    params: ["${item.p}.seed", "${item.p}.precision", "${item.p}.processes", "${item.p}.generator", "${item.p}.xgf"]
    deps: ["data/${item.p}/code/train_generator", "data/${item.p}/examples/generators/${item.model}.parquet"]
    outs: ["data/${item.p}/models/${item.model}"]
    plots: ["data/${item.p}/curves/${item.model}": {x: step, y: loss}]
  decode_xgf_i:  # Write XGF-I's paragraphs.
    matrix: {p: ["${profile}"]}
    cmd: python -m stages predict ${item.p} xgf xgf-i
    params: ["${item.p}.precision", "${item.p}.processes", "${item.p}.data.protocol", "${item.p}.decoding.seeds",
      "${item.p}.decoding.sampling", "${item.p}.decoding.max_free_flow_tokens"]
    deps: ["data/${item.p}/code/xgf", "data/${item.p}/asked.parquet", "data/${item.p}/models/xgf-i"]
    outs: ["data/${item.p}/predictions/xgf-i.parquet"]
  prepare_xgf_ii:  # Put XGP's properties into the prompts of train and val questions.
    matrix: {p: ["${profile}"]}
    cmd: python -m stages prepare_xgf_ii ${item.p}
    params: ["${item.p}.seed", "${item.p}.precision", "${item.p}.processes", "${item.p}.data.protocol",
      "${item.p}.xgf_ii", "${item.p}.generator.val_questions", "${item.p}.decoding.sampling",
      "${item.p}.decoding.max_property_tokens"]
    deps: ["data/${item.p}/code/prepare_xgf_ii", "data/${item.p}/questions.parquet", "data/${item.p}/free_flow.parquet",
      "data/${item.p}/models/xgp"]
    outs: ["data/${item.p}/examples/xgf-ii.parquet"]
  train_xgf_ii:  # XGF-II's second step.
    matrix: {p: ["${profile}"]}
    cmd: python -m stages train_generator ${item.p} xgf-ii xgf
    params: ["${item.p}.seed", "${item.p}.precision", "${item.p}.processes", "${item.p}.generator", "${item.p}.xgf"]
    deps: ["data/${item.p}/code/train_generator", "data/${item.p}/examples/xgf-ii.parquet",
      "data/${item.p}/models/xgf-ii-gold"]
    outs: ["data/${item.p}/models/xgf-ii"]
    plots: ["data/${item.p}/curves/xgf-ii": {x: step, y: loss}]
  decode_xgf_ii:  # Write XGF-II's paragraphs from XGP's properties.
    matrix: {p: ["${profile}"]}
    cmd: python -m stages predict ${item.p} xgf xgf-ii
    params: ["${item.p}.precision", "${item.p}.processes", "${item.p}.data.protocol", "${item.p}.decoding.seeds",
      "${item.p}.decoding.sampling", "${item.p}.decoding.max_free_flow_tokens"]
    deps: ["data/${item.p}/code/xgf", "data/${item.p}/asked.parquet", "data/${item.p}/models/xgf-ii",
      "data/${item.p}/predictions/xgp.parquet"]
    outs: ["data/${item.p}/predictions/xgf-ii.parquet"]

  # ---- The linked generators: a retrieved definition, and a generated link to the question
  prepare_linker:  # Sort the clauses of train properties into definitions and links.
    matrix: {p: ["${profile}"]}
    cmd: python -m stages prepare_linker ${item.p}
    params: ["${item.p}.linker.min_overlap", "${item.p}.linker.train_questions",
      "${item.p}.linker.generator.val_questions"]
    deps: ["data/${item.p}/code/prepare_linker", "data/${item.p}/questions.parquet"]
    outs: ["data/${item.p}/examples/linker.parquet", "data/${item.p}/models/definitions.parquet"]
  train_linker:  # Fine-tune a generator on the links.
    matrix: {p: ["${profile}"]}
    cmd: python -m stages train_generator ${item.p} linker linker
    params: ["${item.p}.seed", "${item.p}.precision", "${item.p}.processes", "${item.p}.linker"]
    deps: ["data/${item.p}/code/train_linker", "data/${item.p}/examples/linker.parquet"]
    outs: ["data/${item.p}/models/linker"]
    plots: ["data/${item.p}/curves/linker": {x: step, y: loss}]
  decode_links:  # Write a link for each choice, greedily.
    matrix: {p: ["${profile}"]}
    cmd: python -m stages predict ${item.p} links links
    params: ["${item.p}.precision", "${item.p}.processes", "${item.p}.links"]
    deps: ["data/${item.p}/code/links", "data/${item.p}/asked.parquet", "data/${item.p}/models/linker"]
    outs: ["data/${item.p}/links.parquet"]
  compose_linked:  # Add a definition to each link, or join them into a paragraph.
    matrix: {p: ["${profile}"], system: [xgp-linked, xgf-linked]}
    cmd: python -m stages predict ${item.p} linked ${item.system}
    params: ["${item.p}.definitions"]
    deps: ["data/${item.p}/code/linked", "data/${item.p}/asked.parquet", "data/${item.p}/links.parquet",
      "data/${item.p}/models/definitions.parquet"]
    outs: ["data/${item.p}/predictions/${item.system}.parquet"]

  # ---- The prompted systems, which need no training
  prompt_xgp:  # Ask a language model about each choice, after a few examples. The fingerprint has the prompt's file.
    matrix: {p: ["${profile}"]}
    cmd: python -m stages predict ${item.p} prompted xgp-prompted
    params: ["${item.p}.precision", "${item.p}.prompted"]
    deps: ["data/${item.p}/code/prompted", "data/${item.p}/asked.parquet"]
    outs: ["data/${item.p}/predictions/xgp-prompted.parquet"]
  compose_prompted:  # Tell a question's replies as one paragraph.
    matrix: {p: ["${profile}"]}
    cmd: python -m stages predict ${item.p} prompted_paragraph xgf-prompted
    deps: ["data/${item.p}/code/prompted_paragraph", "data/${item.p}/asked.parquet",
      "data/${item.p}/predictions/xgp-prompted.parquet"]
    outs: ["data/${item.p}/predictions/xgf-prompted.parquet"]

  # ---- Do explanations help to answer?
  prepare_answerers:  # Write lessons without explanations, with them, and with retrieved facts.
    matrix: {p: ["${profile}"]}
    cmd: python -m stages prepare_answerers ${item.p}
    deps: ["data/${item.p}/code/prepare_answerers", "data/${item.p}/questions.parquet", "data/${item.p}/facts.parquet"]
    outs: ["data/${item.p}/examples/answerers"]
  train_answerer:  # Train a model to answer.
    matrix: {p: ["${profile}"], system: [answer-plain, answer-taught, answer-facts]}
    cmd: python -m stages train_answerer ${item.p} ${item.system}
    params: ["${item.p}.seed", "${item.p}.precision", "${item.p}.processes", "${item.p}.answerer"]
    deps: ["data/${item.p}/code/train_answerer", "data/${item.p}/examples/answerers/${item.system}.parquet"]
    outs: ["data/${item.p}/models/${item.system}"]
    plots: ["data/${item.p}/curves/${item.system}": {x: step, y: loss}]
  answer:  # Answer each question, without its key.
    matrix: {p: ["${profile}"]}
    cmd: python -m stages answer ${item.p}
    params: ["${item.p}.precision"]
    deps: ["data/${item.p}/code/answer", "data/${item.p}/asked.parquet",
      "data/${item.p}/examples/answerers/facts.parquet", "data/${item.p}/models/answer-plain",
      "data/${item.p}/models/answer-taught", "data/${item.p}/models/answer-facts"]
    outs: ["data/${item.p}/answers.parquet"]

  # ---- Controls
  write_controls:  # Write the controls that need no model.
    matrix: {p: ["${profile}"]}
    cmd: python -m stages write_controls ${item.p}
    params: ["${item.p}.eval"]
    deps: ["data/${item.p}/code/write_controls", "data/${item.p}/tuples.parquet"]
    outs: ["data/${item.p}/predictions/control-echo.parquet",
      "data/${item.p}/predictions/control-echo-free-flow.parquet", "data/${item.p}/controls"]
  decode_untuned:  # Let the pretrained model write paragraphs, untuned.
    matrix: {p: ["${profile}"]}
    cmd: python -m stages predict ${item.p} untuned control-untuned-free-flow
    params: ["${item.p}.precision", "${item.p}.processes", "${item.p}.data.protocol", "${item.p}.decoding.seeds",
      "${item.p}.decoding.sampling", "${item.p}.decoding.max_free_flow_tokens", "${item.p}.generator.model",
      "${item.p}.controls"]
    deps: ["data/${item.p}/code/untuned", "data/${item.p}/asked.parquet"]
    outs: ["data/${item.p}/predictions/control-untuned-free-flow.parquet"]

  # ---- Scores (section 5.3). Each stage also writes its systems' files in metrics/.
  score_exact:  # Score retrieval from the gold corpus.
    matrix: {p: ["${profile}"], system: [gold-bm25-topk, gold-bm25-air, gold-dense-topk, gold-dense-air, gold-joint]}
    cmd: python -m stages score ${item.p} ${item.system}
    params: ["${item.p}.eval", "${item.p}.data.protocol", "${item.p}.score.metrics"]
    deps: ["data/${item.p}/code/score_exact", "data/${item.p}/tuples.parquet",
      "data/${item.p}/predictions/${item.system}.parquet"]
    outs: ["data/${item.p}/scores/${item.system}.json": {persist: true}]
  score:  # Score the other systems, and the echo controls, by similarity.
    matrix: {p: ["${profile}"], system: [silver-bm25-topk, silver-bm25-air, silver-dense-topk, silver-dense-air,
      silver-joint, xgp, xgp-w, xgp-linked, xgp-prompted, xgf-i, xgf-ii, xgf-linked, xgf-prompted,
      control-echo, control-echo-free-flow]}
    cmd: python -m stages score ${item.p} ${item.system}
    params: ["${item.p}.eval", "${item.p}.data.protocol", "${item.p}.score"]
    deps: ["data/${item.p}/code/score", "data/${item.p}/tuples.parquet", "data/${item.p}/free_flow.parquet",
      "data/${item.p}/provenance.json", "data/${item.p}/predictions/${item.system}.parquet"]
    outs: ["data/${item.p}/scores/${item.system}.json": {persist: true}]
  score_controls:  # Score the other controls, on a part of the split.
    matrix: {p: ["${profile}"]}
    cmd: python -m stages score ${item.p} controls
    params: ["${item.p}.eval", "${item.p}.data.protocol", "${item.p}.score", "${item.p}.controls"]
    deps: ["data/${item.p}/code/score", "data/${item.p}/tuples.parquet", "data/${item.p}/free_flow.parquet",
      "data/${item.p}/controls", "data/${item.p}/predictions/control-untuned-free-flow.parquet"]
    outs: ["data/${item.p}/scores/controls.json": {persist: true}]
  score_answers:  # Give each answerer's accuracy.
    matrix: {p: ["${profile}"]}
    cmd: python -m stages score_answers ${item.p}
    params: ["${item.p}.eval.split"]
    deps: ["data/${item.p}/code/score_answers", "data/${item.p}/tuples.parquet", "data/${item.p}/provenance.json",
      "data/${item.p}/answers.parquet"]
    outs: ["data/${item.p}/scores/answers.json": {persist: true}]
  measure_agreement:  # Correlate each metric with ratings of explanations.
    matrix: {p: ["${profile}"]}
    cmd: python -m stages measure_agreement ${item.p}
    params: ["${item.p}.data.protocol", "${item.p}.score", "${item.p}.agreement"]
    deps: ["data/${item.p}/code/measure_agreement", "data/${item.p}/questions.parquet"]
    outs: ["data/${item.p}/agreement.json": {persist: true}]
  write_report:  # Record the run, clear metrics/ of removed systems, and write the report as HTML and Markdown.
    matrix: {p: ["${profile}"]}
    cmd: python -m stages finish ${item.p}
    params: ["${item.p}"]
    deps: ["data/${item.p}/code/write_report", "data/${item.p}/stages.json", "data/${item.p}/scores",
      "data/${item.p}/raw", "data/${item.p}/dropped", "data/${item.p}/analysis.json", "data/${item.p}/agreement.json",
      "data/${item.p}/asked.parquet", "data/${item.p}/tuples.parquet", "data/${item.p}/rankings", "data/${item.p}/curves"]
    outs: ["data/${item.p}/report", "metrics/${item.p}": {cache: false, persist: true}]
    plots: ["data/${item.p}/plots": {template: bar_horizontal, x: score, y: system}]
