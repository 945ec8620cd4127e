commit: ae156c0a7367d1208d27aa31375abd962aa13719
libraries:
  ecqa: 0.1.0
  torch: 2.16.0
  transformers: 5.27.1
  sentence-transformers: 6.3.0
input_sha256:
  author_split/test_ids.txt: 5b5f2d96c3a7f2e3e9c0745c10fc737d9655d1d3efc9fde31ba4970dc0261d75
  author_split/train_ids.txt: ee610debd88af00ff4447de42f9457cf8470b0bc586a4f4a8ab7dd025d1225a2
  author_split/val_ids.txt: 5d8c8b798839227e06455d951e9597701c46da2e3906cd4f4b885d8fb9d5f847
  cose_dev_v1.11_processed.jsonl: a8367c94901ba249e48bcec76eaff9e7b91cec0f0e4d94879975d7d1b952bc41
  cose_train_v1.11_processed.jsonl: 4c0ccfd34243cf7af62b441643437769663edcb980b991487f766b97a547e9bd
  dev_rand_split.jsonl: 3210497fdaae614ac085d9eb873dd7f4d49b6f965a93adadc803e1229fd8a02a
  ecqa.jsonl: 695ed192f344f70ec27e92b4ff9ed1a87e36b6d31e9944fb1970938db4179fb0
  omcs-sentences-more.txt: c2314faf966aaa62c4b070066a09d3a35f4c643197f41cbb0288db8fd8b8161a
  train_rand_split.jsonl: 58ffa3c8472410e24b8c43f423d89c8a003d8284698a6ed7874355dedd09a2fb
dropped:
  questions without annotations: 123
  questions in no split: 0
  ids that a later split also names: 43
  facts not in English: 29
  facts not of 1 to 19 words: 726
  blank positives: 52
  blank negatives: 135
  test choices that no property matches: 212
  train choices that no property matches: 745
  val choices that no property matches: 104
params:
  seed: 0
  precision: auto
  processes: 1
  data:
    source: ../shared/data
    protocol: corrected
    split_seed: 0
  eval:
    split: test
  ranker:
    epochs: 1
    batch_size: 90
    learning_rate: 0.0002
    warmup_steps: 30
    model: sentence-transformers/all-MiniLM-L6-v2
    dimensions: 384
    max_tokens: 96
    dropout: false
  retrieval:
    depth: 50
    topk:
      right: 3
      wrong: 1
    air:
      vectors: sentence-transformers/all-MiniLM-L6-v2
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
    model: distilbert/distilgpt2
    vocabulary: seen
    loss: targets
    dropout: false
    frozen_layers: 2
    val_questions: 250
  lm:
    epochs: 1
    batch_size: 128
    learning_rate: 0.0002
    warmup_steps: 20
    max_facts: 16000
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
    seeds:
    - 0
    sampling:
      top_k: 5
      top_p: 0.9
      temperature: 1.0
      batch_size: 256
    max_property_tokens: 150
    max_free_flow_tokens: 250
  linker:
    epochs: 1
    batch_size: 32
    learning_rate: 0.0003
    warmup_steps: 10
    generator:
      model: HuggingFaceTB/SmolLM2-135M
      vocabulary: seen
      loss: targets
      dropout: false
      frozen_layers: 10
      val_questions: 250
    min_overlap: 0.3
    train_questions:
  links:
    batch_size: 384
    max_tokens: 48
  definitions:
    min_support:
      right: 0.1
      wrong: 0.4
  answerer:
    epochs: 2
    batch_size: 16
    learning_rate: 5e-05
    warmup_steps: 50
    model: sentence-transformers/all-MiniLM-L6-v2
  controls:
    questions: 300
  score:
    metrics:
    - sts
    - spice
    - cider
    - meteor
    - rouge
    - novel
    sts_model: cross-encoder/stsb-roberta-base
    tau:
      sts: 0.6
      spice: 0.4
      cider: 0.3
      meteor: 0.3
      rouge: 0.3
