# docs/parameters.md explains every value. Vary one with `dvc exp run -S cpu.ranker.epochs=3`.
profile: sample

# Model-written questions and facts: every stage in minutes. Its scores mean little.
sample:
  seed: 0
  precision: fp32
  processes: 1
  data:
    source: data/sample/source
    protocol: corrected
    split_seed: 0
    train_questions: null
  eval:
    split: test
    questions: null
  ranker:
    model: sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41
    dimensions: 384
    max_tokens: 96
    dropout: false
    epochs: 2
    batch_size: 32
    learning_rate: 0.0001
    warmup_steps: 2
  retrieval:
    depth: 50
    topk:
      right: 3
      wrong: 1
    air:
      vectors: sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41
      coverage: 0.95
      max_picks: 7
  joint:
    ranker:
      held_out: 0.2
      same_choice: 6
    depth: 15
    reranker:
      trees: 300
      leaves: 31
      learning_rate: 0.06
  generator:
    model: distilbert/distilgpt2@2290a62682d06624634c1f46a6ad5be0f47f38aa
    vocabulary: seen
    loss: targets
    dropout: false
    frozen_layers: 4
    val_questions: null
  lm:
    max_facts: null
    epochs: 1
    batch_size: 64
    learning_rate: 0.0002
    warmup_steps: 2
  xgp:
    epochs: 1
    batch_size: 20
    learning_rate: 0.0003
    warmup_steps: 2
  xgf:
    epochs: 1
    batch_size: 8
    learning_rate: 0.0003
    warmup_steps: 2
  xgf_ii:
    train_questions: 24
  decoding:
    seeds: [0]
    sampling:
      top_k: 5
      top_p: 0.9
      temperature: 1.0
      batch_size: 128
    max_property_tokens: 60
    max_free_flow_tokens: 100
  linker:
    generator:
      model: distilbert/distilgpt2@2290a62682d06624634c1f46a6ad5be0f47f38aa
      vocabulary: seen
      loss: targets
      dropout: false
      frozen_layers: 4
      val_questions: null
    min_overlap: 0
    train_questions: null
    epochs: 3
    batch_size: 10
    learning_rate: 0.0003
    warmup_steps: 2
  links:
    batch_size: 384
    max_tokens: 24
  definitions:
    min_support:
      right: 0.1
      wrong: 0.4
  prompted:
    model: HuggingFaceTB/SmolLM2-135M-Instruct@12fd25f77366fa6b3b4b768ec3050bf629380bac
    server: null
    concurrency: 8
    prompt: null
    examples: 4
    max_tokens: 64
  answerer:
    model: sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41
    epochs: 2
    batch_size: 16
    learning_rate: 0.0001
    warmup_steps: 2
  controls:
    questions: 3
  score:
    metrics: [accept, sts, cider, rouge, novel]
    precision: auto
    sts_model: cross-encoder/stsb-distilroberta-base@6b71347df6e2b34246b53e06d6bce70ef67de368
    tau:
      sts: 0.6
      spice: 0.4
      cider: 0.3
      meteor: 0.3
      rouge: 0.3
  agreement: {source: data/sample/ratings.jsonl, stand_in: model-written explanations and ratings in place of people's}

# All of ECQA on two cores.
cpu:
  seed: 0
  precision: auto
  processes: 1
  data:
    source: data/official.yaml
    protocol: corrected
    split_seed: 0
    train_questions: null
  eval:
    split: test
    questions: null
  ranker:
    model: sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41
    dimensions: 384
    max_tokens: 96
    dropout: false
    epochs: 1
    batch_size: 90
    learning_rate: 0.0002
    warmup_steps: 30
  retrieval:
    depth: 50
    topk:
      right: 3
      wrong: 1
    air:
      vectors: sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41
      coverage: 0.95
      max_picks: 7
  joint:
    ranker:
      held_out: 0.2
      same_choice: 6
    depth: 15
    reranker:
      trees: 300
      leaves: 31
      learning_rate: 0.06
  generator:
    model: distilbert/distilgpt2@2290a62682d06624634c1f46a6ad5be0f47f38aa
    vocabulary: seen
    loss: targets
    dropout: false
    frozen_layers: 2
    val_questions: 250
  lm:
    max_facts: 16000
    epochs: 1
    batch_size: 128
    learning_rate: 0.0002
    warmup_steps: 20
  xgp:
    epochs: 1
    batch_size: 50
    learning_rate: 0.0003
    warmup_steps: 20
  xgf:
    epochs: 1
    batch_size: 10
    learning_rate: 0.0003
    warmup_steps: 20
  xgf_ii:
    train_questions: 1000
  decoding:
    seeds: [0]
    sampling:
      top_k: 5
      top_p: 0.9
      temperature: 1.0
      batch_size: 128
    max_property_tokens: 150
    max_free_flow_tokens: 250
  linker:
    generator:
      model: HuggingFaceTB/SmolLM2-135M@93efa2f097d58c2a74874c7e644dbc9b0cee75a2
      vocabulary: seen
      loss: targets
      dropout: false
      frozen_layers: 10
      val_questions: 250
    min_overlap: 0.3
    train_questions: null
    epochs: 1
    batch_size: 32
    learning_rate: 0.0003
    warmup_steps: 10
  links:
    batch_size: 128
    max_tokens: 48
  definitions:
    min_support:
      right: 0.1
      wrong: 0.4
  prompted:
    model: ibm-granite/granite-3.3-2b-instruct@707f574c62054322f6b5b04b6d075f0a8f05e0f0
    server: null
    concurrency: 8
    prompt: null
    examples: null
    max_tokens: 64
  answerer:
    model: sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41
    epochs: 2
    batch_size: 16
    learning_rate: 0.00005
    warmup_steps: 50
  controls:
    questions: 300
  score:
    metrics: [accept, sts, spice, cider, meteor, rouge, novel]
    precision: auto
    sts_model: cross-encoder/stsb-roberta-base@d576534b67143e2c70ee9966d7fdbf5835728d13
    tau:
      sts: 0.6
      spice: 0.4
      cider: 0.3
      meteor: 0.3
      rouge: 0.3
  agreement: {source: data/ratings.yaml, stand_in: null}

# The paper's models and settings, meant for a GPU.
paper:
  seed: 0
  precision: auto
  processes: 1
  data:
    source: data/official.yaml
    protocol: released
    split_seed: 0
    train_questions: null
  eval:
    split: test
    questions: null
  ranker:
    model: google-bert/bert-base-uncased@86b5e0934494bd15c9632b12f734a8a67f723594
    dimensions: 512
    max_tokens: 30
    dropout: true
    epochs: 5
    batch_size: 90
    learning_rate: 0.00002
    warmup_steps: 100
  retrieval:
    depth: 50
    topk:
      right: 3
      wrong: 1
    air:
      vectors: sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41
      coverage: 0.95
      max_picks: 7
  joint:
    ranker:
      held_out: 0.2
      same_choice: 6
    depth: 15
    reranker:
      trees: 300
      leaves: 31
      learning_rate: 0.06
  generator:
    model: openai-community/gpt2@607a30d783dfa663caf39e06633721c8d4cfcd7e
    vocabulary: all
    loss: all
    dropout: true
    frozen_layers: 0
    val_questions: null
  lm:
    max_facts: null
    epochs: 5
    batch_size: 10
    learning_rate: 0.00005
    warmup_steps: 0
  xgp:
    epochs: 5
    batch_size: 10
    learning_rate: 0.00005
    warmup_steps: 0
  xgf:
    epochs: 5
    batch_size: 10
    learning_rate: 0.00005
    warmup_steps: 0
  xgf_ii:
    train_questions: null
  decoding:
    seeds: [0, 1, 2]
    sampling:
      top_k: 5
      top_p: 0.9
      temperature: 1.0
      batch_size: 64
    max_property_tokens: 150
    max_free_flow_tokens: 250
  linker:
    generator:
      model: HuggingFaceTB/SmolLM2-135M@93efa2f097d58c2a74874c7e644dbc9b0cee75a2
      vocabulary: seen
      loss: targets
      dropout: false
      frozen_layers: 10
      val_questions: 250
    min_overlap: 0.3
    train_questions: null
    epochs: 1
    batch_size: 32
    learning_rate: 0.0003
    warmup_steps: 10
  links:
    batch_size: 128
    max_tokens: 48
  definitions:
    min_support:
      right: 0.1
      wrong: 0.4
  prompted:
    model: ibm-granite/granite-3.3-2b-instruct@707f574c62054322f6b5b04b6d075f0a8f05e0f0
    server: null
    concurrency: 8
    prompt: null
    examples: null
    max_tokens: 64
  answerer:
    model: sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41
    epochs: 2
    batch_size: 16
    learning_rate: 0.00005
    warmup_steps: 50
  controls:
    questions: 300
  score:
    metrics: [accept, sts, spice, cider, meteor, rouge, novel]
    precision: auto
    sts_model: cross-encoder/stsb-roberta-base@d576534b67143e2c70ee9966d7fdbf5835728d13
    tau:
      sts: 0.6
      spice: 0.4
      cider: 0.3
      meteor: 0.3
      rouge: 0.3
  agreement: {source: data/ratings.yaml, stand_in: null}
