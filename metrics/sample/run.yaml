commit: 08e7fc202105ad577ebf43a75d3a7c0d6b93d5d2
libraries:
  ecqa: 0.2.0
  torch: 2.16.0
  transformers: 5.27.1
  sentence-transformers: 6.4.0
input_sha256:
  dev_rand_split.jsonl: fff531ace1b46d2ebfe09cc0c99e3c0e27af3601ce7ed7af8b0175bed1e5bea0
  ecqa.jsonl: 4b86de101ef8bde0ab82c7607f4f717e94a96de1d949d09a85034850357db34a
  omcs-sentences-more.txt: a977d43b5d71697ed10f4dc215e3d8226e988e5d4b9ba78f5a7189049ae9fab4
  train_rand_split.jsonl: bfcd820fe0fe0e8cd6791a9de0160eaeaa6aaf531f0870445122a2ccfc953a41
dropped:
  questions without annotations: 0
  questions in no split: 0
  ids that a later split also names: 0
  facts not in English: 2
  blank positives: 0
  blank negatives: 0
params:
  seed: 0
  precision: fp32
  processes: 1
  data:
    source: data/sample/source
    protocol: corrected
    split_seed: 0
    train_questions:
  eval:
    split: test
    questions:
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
    val_questions:
  lm:
    max_facts:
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
    seeds:
    - 0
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
      val_questions:
    min_overlap: 0
    train_questions:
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
    server:
    concurrency: 8
    prompt:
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
    metrics:
    - accept
    - sts
    - cider
    - rouge
    - novel
    precision: auto
    sts_model: cross-encoder/stsb-distilroberta-base@6b71347df6e2b34246b53e06d6bce70ef67de368
    tau:
      sts: 0.6
      spice: 0.4
      cider: 0.3
      meteor: 0.3
      rouge: 0.3
  agreement:
    source: data/sample/ratings.jsonl
    stand_in: model-written explanations and ratings in place of people's
